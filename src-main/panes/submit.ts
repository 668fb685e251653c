import { setTimeout as sleep } from 'node:timers/promises'
import { isAgentCommand } from '../../src-shared/automatic-names.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { hasEnded, type PaneState } from '../../src-shared/model.ts'
import { bracketed } from '../terminals/keys.ts'
import type { PtyProcess } from '../terminals/pty-process.ts'
import type { LivePane } from './live-pane.ts'

/** A plain program gives no sign that it reads; it is taken to once it has been still this long, or at the limit. */
const READY_QUIET_MS = 250
const READY_LIMIT_MS = 2000
/** How long an agent has to begin the turn for a prompt. Its own hooks run first. */
const TURN_BEGINS_MS = 20_000
/** A command such as /clear usually begins none, but a custom one does. */
const COMMAND_BEGINS_MS = 1500
/** The longest wait for a paste to be drawn, where Enter has to follow that. */
const PASTE_DRAWN_MS = 1000
/** With no state to go by, a turn is over when the output has stopped for this long. */
const DONE_QUIET_MS = 1500
const QUIET_CHECK_MS = 50
const FOOTER_LINES = 2

export interface Submission {
  text: string
  /** Begin a turn of its own, not join one under way, and return when that turn ends or blocks. */
  wait: boolean
  /** Outlast a dialog instead of refusing. */
  patient: boolean
}

/** Text that holds a control character could end the paste early and have its rest taken as keys. */
export function requirePlainText(text: string): void {
  if (/[^\P{Cc}\t\r\n]/u.test(text)) {
    throw new CallsignError('INVALID_INPUT', 'The text holds a control character. To send keys, use `send --raw`.')
  }
}

export function processOf(pane: LivePane): PtyProcess {
  if (!pane.process) throw pane.endedError()
  return pane.process
}

export function untilState(pane: LivePane, isMet: (state: PaneState) => boolean, signal: AbortSignal): Promise<void> {
  return pane.until(() => {
    if (hasEnded(pane.state)) throw pane.endedError()
    return isMet(pane.state)
  }, signal)
}

function blockedError({ id }: LivePane): CallsignError {
  const message = `The pane ${id} is waiting for an answer, and the text would land in its dialog. Nothing was sent. Answer in the window, or with \`send --raw\`.`
  return new CallsignError('BLOCKED', message)
}

function leftError({ id }: LivePane): CallsignError {
  const message = `The agent in pane ${id} has gone back to its shell, which would run the text as a command. It was not submitted.`
  return new CallsignError('EXITED', message)
}

/** Types the text and Enter once the program is ready for them. */
export async function submit(pane: LivePane, submission: Submission, signal: AbortSignal): Promise<void> {
  const isForAgent = pane.watcher !== undefined
  const isReady = (state: PaneState): boolean => {
    if (isForAgent && !pane.watcher) throw leftError(pane)
    if (state === 'blocked' && !submission.patient) throw blockedError(pane)
    return state === 'idle' || state === 'running' || (state === 'working' && !submission.wait)
  }

  let typed: Typed | undefined
  // Waiting happens outside the queue, so that one sender's wait does not hold up another's text.
  while (!typed) {
    await untilState(pane, (state) => isReady(state) && (submission.patient || !pane.owesFirstPrompt), signal)
    typed = await pane.inTurn(() => typeIfReady(pane, submission, isReady, signal))
  }
  if (!submission.wait) return
  const { process, foreground, reportsTurns } = typed
  if (reportsTurns) await pane.until(() => pane.state !== 'working', signal)
  else await untilQuiet(pane, DONE_QUIET_MS, () => process.foreground === foreground, signal)
}

interface Typed {
  process: PtyProcess
  foreground: string
  reportsTurns: boolean
}

async function typeIfReady(
  pane: LivePane,
  { text, patient }: Submission,
  isReady: (state: PaneState) => boolean,
  signal: AbortSignal,
): Promise<Typed | undefined> {
  if (pane.state === 'running') {
    const limit = performance.now() + READY_LIMIT_MS
    await untilQuiet(pane, READY_QUIET_MS, () => true, signal, limit)
  }
  await pane.typedAgents?.refresh()
  const { bracketedPaste, text: footer } = await pane.screen.capture(FOOTER_LINES)
  signal.throwIfAborted()
  const { state, turns } = pane
  if (!isReady(state)) return undefined
  if (state === 'idle' && pane.watcher?.showsMenu(footer)) {
    if (!patient) throw blockedError(pane)
    await sleep(READY_QUIET_MS)
    return undefined
  }

  const process = processOf(pane)
  const { foreground } = process
  const lines = text.replace(/\r?\n/g, '\r')
  const pasted = bracketedPaste && lines !== '' ? bracketed(lines) : lines
  if (pane.watcher && (state === 'running' || isAgentCommand(text))) {
    // An Enter that comes with the paste is dropped by older CLIs, and by OpenCode until a command's menu has opened.
    process.type(pasted)
    await untilQuiet(pane, READY_QUIET_MS, () => true, signal, performance.now() + PASTE_DRAWN_MS)
    await pane.typedAgents?.refresh()
    if (!pane.watcher) throw leftError(pane)
    if (pane.state === 'blocked') throw new CallsignError('BLOCKED', 'A dialog opened before Enter could be sent.')
    process.type('\r')
  } else {
    process.type(`${pasted}\r`)
  }

  // Returning only once the turn has begun keeps a following `wait --state idle` from seeing the idle before it.
  if (state === 'idle') {
    const expectsTurn = text.trim() !== '' && !isAgentCommand(text)
    const limit = AbortSignal.timeout(expectsTurn ? TURN_BEGINS_MS : COMMAND_BEGINS_MS)
    const hasBegun = (): boolean => pane.turns > turns || pane.state !== 'idle'
    await pane.until(hasBegun, AbortSignal.any([signal, limit])).catch((error: unknown) => {
      if (error !== limit.reason) throw error
      if (!expectsTurn) return
      throw new CallsignError(
        'TIMEOUT',
        `The text was typed, but the agent began no turn. See \`callsign capture ${pane.id}\`.`,
      )
    })
  }
  return { process, foreground, reportsTurns: state !== 'running' }
}

async function untilQuiet(
  pane: LivePane,
  quietMs: number,
  also: () => boolean,
  signal: AbortSignal,
  limit: number = Infinity,
): Promise<void> {
  while (pane.process && !pane.closed && performance.now() < limit) {
    const { lastOutputAt, lastInputAt = 0 } = pane.process
    if (performance.now() - Math.max(lastOutputAt, lastInputAt) >= quietMs && also()) return
    signal.throwIfAborted()
    await sleep(QUIET_CHECK_MS)
  }
}
