import { setTimeout as sleep } from 'node:timers/promises'
import { aborted } from 'node:util'
import type { PtyProcess } from '../../../src-host/ptys/pty-process.ts'
import { CallsignError } from '../../../src-shared/errors.ts'
import { hasEnded, type PaneState } from '../../../src-shared/model.ts'
import { bracketed } from './keys.ts'
import type { LivePane } from './live-pane.ts'
import { isPrompt, leftError, typeIntoAgent, untilQuiet } from './typing.ts'

/** A plain program gives no sign that it reads; it is taken to once it has been still this long, or at the limit. */
const READY_QUIET_MS = 250
const READY_LIMIT_MS = 2000
/** With no state to go by, a turn is over when the output has stopped for this long. */
const DONE_QUIET_MS = 1500
const FOOTER_LINES = 2

export interface Submission {
  text: string
  /** Begin a turn of its own, not join one under way, and return when that turn ends or blocks. */
  wait: boolean
  /** Outlast a dialog or a draft instead of refusing. */
  patient: boolean
  onTyped?: () => void
  /** An agent has shown that it took the text, or another program has been given it. */
  onSubmitted?: () => void
}

/** Text that holds a control character could end the paste early and have its rest taken as keys. */
export function requirePlainText(text: string): void {
  if (/[^\P{Cc}\t\r\n]/u.test(text)) {
    throw new CallsignError('INVALID_INPUT', 'The text holds a control character. To send keys, use `send --raw`.')
  }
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
    // Typing that has begun is not given up with its sender, which would leave the text lying there.
    const typing = pane.inTurn(() => typeIfReady(pane, submission, isReady, signal))
    typed = await Promise.race([typing, aborted(signal, typing).then(() => Promise.reject(signal.reason))])
    if (!typed) await sleep(READY_QUIET_MS)
  }
  if (!submission.wait) return
  const { process, foreground, turnsBefore } = typed
  if (pane.turns > turnsBefore) await untilTurnEnds(pane, signal)
  else if (pane.state === 'running') {
    await untilQuiet(pane, DONE_QUIET_MS, () => process.foreground === foreground, signal)
  }
}

function untilTurnEnds(pane: LivePane, signal: AbortSignal): Promise<void> {
  return pane.until(() => {
    const { id, state, turn, watcher } = pane
    if (state === 'working') return false
    if (watcher && turn.last?.outcome !== 'failed') return true
    const why = turn.last?.error ?? 'The agent went back to its shell before the turn had ended.'
    throw new CallsignError('TURN_FAILED', `The turn in pane ${id} failed. ${why}`, { paneId: id })
  }, signal)
}

interface Typed {
  process: PtyProcess
  foreground: string
  turnsBefore: number
}

/** Undefined when it is worth trying again. */
async function typeIfReady(
  pane: LivePane,
  { text, patient, onTyped, onSubmitted }: Submission,
  isReady: (state: PaneState) => boolean,
  signal: AbortSignal,
): Promise<Typed | undefined> {
  if (pane.state === 'running') {
    const limit = performance.now() + READY_LIMIT_MS
    await untilQuiet(pane, READY_QUIET_MS, () => true, signal, limit)
  }
  await pane.process?.requireRoomFor(text)
  await pane.typedAgents?.refresh()
  const [{ bracketedPaste, text: footer }, area] = await Promise.all([
    pane.screen.capture(FOOTER_LINES),
    pane.screen.inputArea(),
  ])
  signal.throwIfAborted()
  const { state, turns, watcher } = pane
  if (!isReady(state) || watcher?.isBlocked || watcher?.awaitsTools || watcher?.showsLoading(area)) return undefined
  const process = processOf(pane)
  const inMenu = watcher?.showsMenu(footer, area)
  // A bare Enter is how a script submits what it has typed itself.
  const isOwn = text === '' && pane.drafts.typist !== 'person'
  const hasDraft = !isOwn && pane.drafts.isIn(area, process, state === 'running' ? undefined : watcher)
  const isInBox = hasDraft === true && pane.drafts.isOnly(text)
  if ((inMenu || (hasDraft && !isInBox)) && !patient) throw inMenu ? blockedError(pane) : draftError(pane)
  if (inMenu || (hasDraft !== false && !isInBox)) return undefined

  const { foreground } = process
  const lines = isInBox ? '' : text.replace(/\r?\n/g, '\r')
  const pasted = bracketedPaste && lines !== '' ? bracketed(lines) : lines
  pane.drafts.noteSubmitted(text)
  notePrompt(pane, text)
  onTyped?.()
  if (watcher) await typeIntoAgent(pane, process, watcher, { text, pasted })
  else process.type(`${pasted}\r`)
  onSubmitted?.()
  return { process, foreground, turnsBefore: turns }
}
