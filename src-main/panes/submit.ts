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
  /** Outlast a dialog or a draft instead of refusing. */
  patient: boolean
  onSubmitted?: () => void
}

/** Text that holds a control character could end the paste early and have its rest taken as keys. */
export function requirePlainText(text: string): void {
  if (/[^\P{Cc}\t\r\n]/u.test(text)) {
    throw new CallsignError('INVALID_INPUT', 'The text holds a control character. To send keys, use `send --raw`.')
  }
}

function isPrompt(text: string): boolean {
  return text.trim() !== '' && !isAgentCommand(text)
}

function notePrompt({ watcher }: LivePane, text: string): void {
  if (watcher && isPrompt(text)) watcher.promptedAt = Date.now()
}

function processOf(pane: LivePane): PtyProcess {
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
  return new CallsignError('BLOCKED', message, { paneId: id })
}

function draftError({ id }: LivePane): CallsignError {
  const message = `The pane ${id} holds text that has not been submitted, and this would join it. Nothing was sent. Try again once it has been submitted or cleared. If it is yours, Ctrl+C through \`send --raw\` clears it.`
  return new CallsignError('DRAFT', message, { paneId: id })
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

  // Nobody hears it if a first prompt is never typed, so it counts from now.
  if (submission.patient) notePrompt(pane, submission.text)
  let typed: Typed | undefined
  // Waiting happens outside the queue, so that one sender's wait does not hold up another's text.
  while (!typed) {
    await untilState(pane, (state) => isReady(state) && (submission.patient || !pane.owesFirstPrompt), signal)
    typed = await pane.inTurn(() => typeIfReady(pane, submission, isReady, signal))
    if (!typed) await sleep(READY_QUIET_MS)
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

/** Undefined when it is worth trying again. */
async function typeIfReady(
  pane: LivePane,
  { text, patient, onSubmitted }: Submission,
  isReady: (state: PaneState) => boolean,
  signal: AbortSignal,
): Promise<Typed | undefined> {
  if (pane.state === 'running') {
    const limit = performance.now() + READY_LIMIT_MS
    await untilQuiet(pane, READY_QUIET_MS, () => true, signal, limit)
  }
  await pane.typedAgents?.refresh()
  const [{ bracketedPaste, text: footer }, area] = await Promise.all([
    pane.screen.capture(FOOTER_LINES),
    pane.screen.inputArea(),
  ])
  signal.throwIfAborted()
  const { state, turns, watcher } = pane
  if (!isReady(state) || watcher?.isBlocked || watcher?.awaitsTools) return undefined
  const process = processOf(pane)
  const inMenu = watcher?.showsMenu(footer, area)
  // A bare Enter is how a script submits what it has typed itself.
  const isOwn = text === '' && pane.drafts.typist !== 'person'
  const hasDraft = !isOwn && pane.drafts.isIn(area, process, state === 'running' ? undefined : watcher)
  if ((inMenu || hasDraft) && !patient) throw inMenu ? blockedError(pane) : draftError(pane)
  if (inMenu || hasDraft !== false) return undefined

  const { foreground } = process
  const lines = text.replace(/\r?\n/g, '\r')
  const pasted = bracketedPaste && lines !== '' ? bracketed(lines) : lines
  pane.drafts.noteSubmitted(text)
  if (watcher && lines !== '' && (state !== 'idle' || isAgentCommand(text))) await pasteThenEnter(pane, pasted)
  else process.type(`${pasted}\r`)
  notePrompt(pane, text)
  onSubmitted?.()
  // Returning only once the turn has begun keeps a following `wait --state idle` from seeing the idle before it.
  if (state === 'idle') await untilTurnBegins(pane, text, turns, signal)
  return { process, foreground, reportsTurns: state !== 'running' }
}

/**
 * An Enter that comes with the paste is dropped by older CLIs, and by OpenCode until a command's menu has opened. In a
 * working agent it could accept a permission dialog that has only just opened, where a paste does nothing.
 */
async function pasteThenEnter(pane: LivePane, pasted: string): Promise<void> {
  const process = processOf(pane)
  const limit = performance.now() + PASTE_DRAWN_MS
  process.type(pasted)
  // Not given up with its sender, which would leave the text lying there.
  await untilQuiet(pane, READY_QUIET_MS, () => true, undefined, limit)
  await pane.typedAgents?.refresh()
  // Whatever the agent has said so far has been read once this is answered.
  await pane.screen.capture(1)
  if (!pane.watcher) throw leftError(pane)
  if (pane.state === 'blocked' || pane.watcher.isBlocked) {
    const message = `A dialog opened in pane ${pane.id} before Enter could be sent. The text was not submitted, and may be left in the input box.`
    throw new CallsignError('BLOCKED', message, { paneId: pane.id })
  }
  if (pane.drafts.typist === 'person') {
    const message = `A person began to type in pane ${pane.id}. The text is in the input box, and was not submitted.`
    throw new CallsignError('DRAFT', message, { paneId: pane.id })
  }
  process.type('\r')
}

async function untilTurnBegins(pane: LivePane, text: string, turnsBefore: number, signal: AbortSignal): Promise<void> {
  const expectsTurn = isPrompt(text)
  const limit = AbortSignal.timeout(expectsTurn ? TURN_BEGINS_MS : COMMAND_BEGINS_MS)
  const hasBegun = (): boolean => pane.turns > turnsBefore || pane.state !== 'idle'
  await pane.until(hasBegun, AbortSignal.any([signal, limit])).catch((error: unknown) => {
    if (error !== limit.reason) throw error
    if (!expectsTurn) return
    throw new CallsignError(
      'TIMEOUT',
      `The text was typed, but the agent began no turn. See \`callsign capture ${pane.id}\`.`,
    )
  })
}

async function untilQuiet(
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
    await sleep(QUIET_CHECK_MS)
  }
}
