import { aborted } from 'node:util'
import { CallsignError } from '../../../../src-shared/errors.ts'
import type { AgentAnswers } from '../../../agents/answers.ts'
import type { AgentRun } from '../agent-run.ts'
import { untilQuiet, type TypingScope } from '../typing.ts'
import { PLUGIN } from './couriers.ts'
import type { Dialogs } from './dialogs.ts'

/** A press may only close a menu or a dialog, or leave a mode. */
const MAX_PRESSES = 3
/** Far longer than the double Esc that opens a rewind or clears a draft. */
const BETWEEN_PRESSES_MS = 2500
const ENDS_MS = 20_000
const BOX_DRAWN = { quietMs: 250, limitMs: 1000 }
/** Ctrl+U deletes a row of the screen, or the line break before an empty one. Many more at once would be taken for a paste. */
const DELETE_ROWS = '\x15'.repeat(12)
const MAX_BATCHES = 5

type ByKeys = Extract<AgentAnswers['interrupt'], { by: 'keys' }>

function unsupportedError(paneId: string): CallsignError {
  const message = `Callsign cannot tell when what runs in pane ${paneId} has stopped. Press its own key there, or send that with \`send --raw\`.`
  return new CallsignError('UNSUPPORTED', message, { paneId })
}

/** Resolves once the agent says that its turn has ended. One with no turn gets no key. */
export async function interrupt(scope: TypingScope, signal: AbortSignal): Promise<void> {
  const { paneId, state, terminal, program } = scope
  await program.typedAgents?.refresh()
  if (state.now.state === 'running') throw unsupportedError(paneId)
  const { agent } = program
  if (!agent || !terminal.process) return
  const { watcher, dialogs } = agent
  if (!dialogs) throw unsupportedError(paneId)

  // Esc at a question of trust would end the agent.
  const isBusy = (): boolean => watcher.said.isInTurn || dialogs.shown !== undefined
  // A prompt that waited for this turn can begin the next at once.
  let [hasRested, wasBusy] = [false, isBusy()]
  const noteRest = (): void => {
    // One that is being typed has the keyboard until its turn begins, and that is the turn to end.
    wasBusy ||= isBusy()
    hasRested ||= wasBusy && !isBusy()
  }
  const hasEnded = (): boolean => hasRested || !isBusy() || program.agent !== agent || dialogs.hasEnded
  dialogs.on('looked', noteRest)
  const ending = scope.withKeyboard(async () => {
    const route = dialogs.answers.interrupt
    signal.throwIfAborted()
    if (hasEnded()) return
    if (route.by === 'keys') await pressUntil(hasEnded, { ...scope, dialogs, route, signal })
    else if (await dialogs.announced.couriers.expect(PLUGIN)) dialogs.announced.couriers.give(PLUGIN, route.reply)
    else throw unsupportedError(paneId)
    if (!(await dialogs.until(hasEnded, ENDS_MS)))
      throw new CallsignError('TIMEOUT', `Its turn has not ended. See \`callsign capture ${paneId}\`.`, { paneId })
    if (route.by === 'keys' && route.handsPromptBack) await takeBackPrompt(scope, agent)
  })
  const gaveUp = aborted(signal, ending).then(() => Promise.reject(signal.reason))
  await Promise.race([ending, gaveUp]).finally(() => dialogs.off('looked', noteRest))
  await watcher.settled()
}

interface Pressing extends TypingScope {
  dialogs: Dialogs
  route: ByKeys
  signal: AbortSignal
}

async function pressUntil(
  hasEnded: () => boolean,
  { terminal, program, dialogs, route, signal }: Pressing,
): Promise<void> {
  for (let presses = 0; presses < MAX_PRESSES; presses++) {
    // A person's Esc and this one would make a double.
    await dialogs.untilHandsOff(signal)
    const seen = await dialogs.seen()
    const keys = route.keysFor(seen, presses)
    signal.throwIfAborted()
    if (keys === undefined || hasEnded()) return
    if (seen.hasSubAgents) program.agent?.watcher.noteSubAgentsStopped()
    const pressedAt = performance.now()
    await terminal.host.write(terminal.id, keys)
    await dialogs.notePressed()
    if (await dialogs.until(hasEnded, BETWEEN_PRESSES_MS)) return
    // One that has drawn nothing since may have yet to read the key, and would take the next along with it.
    const { quietForMs = Infinity } = (await terminal.activity()) ?? {}
    if (quietForMs >= performance.now() - pressedAt) return
  }
}

/**
 * Interrupted before it has said anything, the agent puts the prompt back in its input box, where it would stop the next.
 * It is taken out only if Callsign typed it, and no key has reached the pane since. Ctrl+Y or a retry brings it back.
 */
async function takeBackPrompt(scope: TypingScope, { watcher }: AgentRun): Promise<void> {
  const { terminal } = scope
  if (terminal.drafts.memory.submitted === undefined) return
  await watcher.settled()
  for (let batches = 0; batches < MAX_BATCHES; batches++) {
    await untilQuiet(scope, BOX_DRAWN)
    const area = await terminal.inputArea()
    const isUntouched = terminal.drafts.typist === undefined && watcher.said.state === 'idle'
    if (!isUntouched || !watcher.screen?.showsDraft(area)) return
    if (batches === 0) {
      const prompt = terminal.drafts.ownTextIn(area, watcher.screen)
      if (prompt === undefined) return
      scope.state.noteTakenBack(prompt)
    }
    await terminal.type(DELETE_ROWS)
  }
}
