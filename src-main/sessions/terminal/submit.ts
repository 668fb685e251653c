import { setTimeout as sleep } from 'node:timers/promises'
import { aborted } from 'node:util'
import { CallsignError } from '../../../src-shared/errors.ts'
import type { PaneState } from '../../../src-shared/model.ts'
import { conversationOf } from '../../panes/holding.ts'
import type { Submission } from '../../panes/session.ts'
import { bracketed } from './keys.ts'
import { isPrompt, leftError, typeIntoAgent, untilQuiet, type TypingScope } from './typing.ts'

/** A plain program gives no sign that it reads; it is taken to once it has been still this long, or at the limit. */
const READY = { quietMs: 250, limitMs: 2000 }
/** With no state to go by, a turn is over when the output has stopped for this long. */
const DONE_QUIET_MS = 1500
const FOOTER_LINES = 2
/** An agent has told of a /clear or a /resume by then. One that is typed during a turn is run when that ends. */
const SWITCH_TOLD_MS = 3000

function blockedError(id: string): CallsignError {
  const message = `The pane ${id} is waiting for an answer, and the text would land in its dialog. Nothing was sent. \`callsign show ${id}\` says what it asks, and \`callsign answer\` answers. A picker takes keys, in the window or from \`send --raw\`.`
  return new CallsignError('BLOCKED', message, { paneId: id })
}

function draftError(id: string): CallsignError {
  const message = `The pane ${id} holds text that has not been submitted, and this would join it. Nothing was sent. Try again once it has been submitted or cleared. If it is yours, Ctrl+C through \`send --raw\` clears it.`
  return new CallsignError('DRAFT', message, { paneId: id })
}

export function cutOffError(id: string): CallsignError {
  const message = `Callsign lost hold of pane ${id} as it typed the text. See \`callsign capture ${id}\` before you send it again.`
  return new CallsignError('EXITED', message, { paneId: id })
}

/** Types the text and Enter once the program is ready for them. */
export async function submit(scope: TypingScope, submission: Submission, signal: AbortSignal): Promise<void> {
  const { paneId, state, program } = scope
  const { text, wait, patient, isQueued } = submission
  const isForAgent = program.agent !== undefined
  const followsTurn = isQueued || (wait && state.now.state === 'working')
  const isReady = (now: PaneState): boolean => {
    if (isForAgent && !program.agent) throw leftError(paneId)
    if (now === 'blocked' && !patient) throw blockedError(paneId)
    return now === 'idle' || now === 'running' || (now === 'working' && !wait)
  }

  // Nobody hears it if a first prompt is never typed, so it counts from now.
  if (patient && isPrompt(text)) program.agent?.watcher.notePrompt()
  let typed: Typed | undefined
  // Waiting happens outside the queue, so that one sender's wait does not hold up another's text.
  while (!typed) {
    await state.untilState((now) => isReady(now) && (patient || !state.owesFirstPrompt), signal)
    if (followsTurn) await program.agent?.dialogs?.untilDrawnAfterTurn()
    // Typing that has begun is not given up with its sender, which would leave the text lying there.
    const typing = scope.withKeyboard(() => typeIfReady(scope, submission, isReady, signal))
    typed = await Promise.race([typing, aborted(signal, typing).then(() => Promise.reject(signal.reason))])
    if (!typed) await sleep(READY.quietMs)
  }
  if (!wait) return
  const { foreground, turnsBefore } = typed
  if (state.now.turns > turnsBefore) await untilTurnEnds(scope, signal)
  else if (state.now.state === 'running') await untilQuiet(scope, { quietMs: DONE_QUIET_MS, foreground, signal })
}

function untilTurnEnds({ paneId, state, program }: TypingScope, signal: AbortSignal): Promise<void> {
  return state.until(() => {
    if (state.now.state === 'working') return false
    const { last } = state.now.turn
    if (program.agent && last?.outcome !== 'failed') return true
    const why = last?.error ?? 'The agent went back to its shell before the turn had ended.'
    throw new CallsignError('TURN_FAILED', `The turn in pane ${paneId} failed. ${why}`, { paneId })
  }, signal)
}

function mayBeSwitching({ state: { now }, terminal }: TypingScope): boolean {
  const { sinceCommandMs } = terminal.drafts
  if (sinceCommandMs === undefined || now.state !== 'idle') return false
  return Math.min(sinceCommandMs, Date.now() - now.since) < SWITCH_TOLD_MS
}

/** Such as a side chat or a sub-agent, for which the pane keeps its conversation. */
function showsAnother({ paneId, records, program: { agent } }: TypingScope): boolean {
  const heldId = conversationOf(records, records.panes.get(paneId))?.sessionId
  return heldId !== undefined && agent?.identity.hasSpoken === true && !agent.identity.isShowing(heldId)
}

interface Typed {
  foreground: string
  turnsBefore: number
}

/** Undefined when it is worth trying again. */
async function typeIfReady(
  scope: TypingScope,
  { text, patient, isQueued, onTyped, onSubmitted }: Submission,
  isReady: (state: PaneState) => boolean,
  signal: AbortSignal,
): Promise<Typed | undefined> {
  const { paneId, state, terminal, program } = scope
  const { drafts } = terminal
  if (state.now.state === 'running') await untilQuiet(scope, { ...READY, signal })
  await terminal.host.requireRoomFor(terminal.id, text)
  await program.typedAgents?.refresh()
  if (program.agent?.watcher.isSuspending) return undefined
  const [{ bracketedPaste, text: footer }, area, { foreground = '' } = {}] = await Promise.all([
    terminal.capture(FOOTER_LINES),
    terminal.inputArea(),
    terminal.activity(),
    isQueued && program.agent?.identity.look(),
  ])
  signal.throwIfAborted()
  const [{ now }, { agent }] = [state, program]
  const watcher = agent?.watcher
  if (!isReady(now.state) || watcher?.isBlocked || watcher?.awaitsTools || watcher?.showsLoading(area)) return undefined
  if (!terminal.process) throw state.endedError()
  const inMenu = watcher?.showsMenu(footer, area)
  // A bare Enter is how a script submits what it has typed itself.
  const isOwn = text === '' && drafts.typist !== 'person'
  const hasDraft = !isOwn && drafts.isIn(area, foreground, now.state === 'running' ? undefined : watcher?.screen)
  const isInBox = hasDraft === true && drafts.ownTextIn(area, watcher?.screen) === text
  if ((inMenu || (hasDraft && !isInBox)) && !patient) throw inMenu ? blockedError(paneId) : draftError(paneId)
  if (inMenu || (hasDraft !== false && !isInBox)) return undefined
  if (isQueued && mayBeSwitching(scope)) return undefined
  if (isQueued && showsAnother(scope)) throw blockedError(paneId)

  onTyped?.()
  const lines = isInBox ? '' : text.replace(/\r?\n/g, '\r')
  const pasted = bracketedPaste && lines !== '' ? bracketed(lines) : lines
  drafts.noteSubmitted(text)
  if (isPrompt(text)) watcher?.notePrompt()
  // Before the keys, or the next core could type a first prompt again.
  void terminal.note.keep()
  if (agent) await typeIntoAgent(scope, agent, text, pasted)
  else await terminal.type(`${pasted}\r`)
  if (terminal.isLetGo) throw cutOffError(paneId)
  onSubmitted?.()
  return { foreground, turnsBefore: now.turns }
}
