import { setTimeout as sleep } from 'node:timers/promises'
import type { PtyProcess } from '../../../src-host/ptys/pty-process.ts'
import { isAgentCommand } from '../../../src-shared/automatic-names.ts'
import { CallsignError } from '../../../src-shared/errors.ts'
import { hasEnded } from '../../../src-shared/model.ts'
import type { AgentWatcher } from './agent-watcher.ts'
import type { LivePane } from './live-pane.ts'

/* Typing into an agent that is ready. Each step waits for the agent to show that it has happened. */

/** How long an agent has to draw a paste, and then to take it. Its own hooks run first. */
const TAKES_MS = 20_000
/** A command such as /clear usually begins no turn, but a custom one does. */
const COMMAND_BEGINS_MS = 1500
/** A paste that has begun to be drawn is whole once the agent has been still this long, or at the limit. */
const DRAWN_MS = { quiet: 250, limit: 1000 }
const LOOK_MS = 50

export function isPrompt(text: string): boolean {
  return text.trim() !== '' && !isAgentCommand(text)
}

export function leftError({ id }: LivePane): CallsignError {
  const message = `The agent in pane ${id} has gone back to its shell, which would run the text as a command. It was not submitted.`
  return new CallsignError('EXITED', message)
}

function notTakenError({ id }: LivePane, what: string): CallsignError {
  const message = `The text was typed, but the agent ${what}. See \`callsign capture ${id}\`.`
  return new CallsignError('TIMEOUT', message, { paneId: id })
}

function dialogError({ id }: LivePane): CallsignError {
  const message = `A dialog opened in pane ${id} before the text was taken. It was not submitted, and may be left in the input box.`
  return new CallsignError('BLOCKED', message, { paneId: id })
}

export async function untilQuiet(
  pane: LivePane,
  quietMs: number,
  also: () => boolean,
  signal: AbortSignal | undefined,
  limit: number = Infinity,
): Promise<void> {
  while (pane.process && !pane.closed && performance.now() < limit) {
    const { lastOutputAt, lastInputAt = 0 } = pane.process
    if (performance.now() - Math.max(lastOutputAt, lastInputAt) >= quietMs && also()) return
    signal?.throwIfAborted()
    await sleep(LOOK_MS)
  }
}

/** Returns once the agent has taken `text`. `pasted` is that as keys, or nothing if it is in the input box already. */
export async function typeIntoAgent(
  pane: LivePane,
  process: PtyProcess,
  watcher: AgentWatcher,
  { text, pasted }: { text: string; pasted: string },
): Promise<void> {
  const { state, turns } = pane
  const isGone = (): boolean => pane.closed || pane.process !== process || pane.watcher !== watcher
  const goneError = (): CallsignError => (pane.watcher ? pane.endedError() : leftError(pane))
  if (state === 'idle' && isPrompt(text)) {
    process.type(`${pasted}\r`)
    const isOver = (): boolean => pane.turns > turns || pane.state === 'blocked' || hasEnded(pane.state) || isGone()
    if (!(await within(TAKES_MS, pane, isOver))) throw notTakenError(pane, 'began no turn')
    if (pane.turns === turns) throw pane.state === 'blocked' ? dialogError(pane) : goneError()
    return
  }

  // With no state to go by, its input box is not known either.
  const look = (): Promise<string> => (state === 'running' ? wholeScreen(pane) : inputLine(pane, watcher))
  const changesFrom = async (before: string, orElse: () => boolean): Promise<boolean> => {
    for (const limit = performance.now() + TAKES_MS; performance.now() < limit; await sleep(LOOK_MS)) {
      if (isGone() || orElse() || (await look()) !== before) return true
    }
    return false
  }
  // An Enter that comes with the paste is dropped by older CLIs, and by OpenCode until a command's menu has opened. In a
  // working agent it could accept a permission dialog that has only just opened, where a paste does nothing.
  let drawn = await look()
  if (pasted !== '') {
    process.type(pasted)
    if (!(await changesFrom(drawn, () => watcher.isBlocked))) throw notTakenError(pane, 'did not draw it')
    await untilQuiet(pane, DRAWN_MS.quiet, () => true, undefined, performance.now() + DRAWN_MS.limit)
    await pane.typedAgents?.refresh()
    // Whatever the agent has said so far has been read once this is answered.
    drawn = await look()
    if (isGone()) throw goneError()
    refuseEnter(pane, watcher)
  }
  process.type('\r')
  if (text.trim() !== '' && !(await changesFrom(drawn, () => pane.turns > turns))) {
    throw notTakenError(pane, 'left it in its input box')
  }
  if (isPrompt(text) && pane.turns === turns && isGone()) throw goneError()
  // Returning only once the turn has begun keeps a following `wait --state idle` from seeing the idle before it.
  if (state === 'idle') await within(COMMAND_BEGINS_MS, pane, () => pane.turns > turns || pane.state !== 'idle')
}

function refuseEnter(pane: LivePane, watcher: AgentWatcher): void {
  if (pane.state === 'blocked' || watcher.isBlocked) throw dialogError(pane)
  if (pane.drafts.typist !== 'person') return
  const message = `A person began to type in pane ${pane.id}. The text is in the input box, and was not submitted.`
  throw new CallsignError('DRAFT', message, { paneId: pane.id })
}

async function wholeScreen({ screen }: LivePane): Promise<string> {
  return (await screen.capture()).text
}

/** What stands before the cursor, which a working agent's spinner and output leave alone. */
async function inputLine({ screen }: LivePane, watcher: AgentWatcher): Promise<string> {
  const area = await screen.inputArea()
  const { rows, row, column } = area
  return `${watcher.showsDraft(area)} ${column} ${rows[row]?.slice(0, column)}`
}

async function within(ms: number, pane: LivePane, isMet: () => boolean): Promise<boolean> {
  const limit = AbortSignal.timeout(ms)
  try {
    await pane.until(isMet, limit)
    return true
  } catch (error) {
    if (error !== limit.reason) throw error
    return false
  }
}
