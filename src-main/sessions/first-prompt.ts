import { toFailure, type ErrorCode } from '../../src-shared/errors.ts'
import { hasEnded } from '../../src-shared/model.ts'
import type { SessionStatus } from '../panes/session.ts'
import type { SessionState } from './session-state.ts'

const never = (): AbortSignal => new AbortController().signal
const NOT_SEEN = 'It was typed just as Callsign stopped, and the agent has begun no turn.'

/**
 * Says whether the prompt was taken. It is submitted, not passed as an argument, so it is never taken for a flag or a
 * subcommand, or shown by `ps`. One that is not taken stays with the pane, with the reason.
 */
export async function deliverFirstPrompt(state: SessionState, text: string): Promise<boolean> {
  state.setFirstPrompt({ text, since: Date.now() })
  try {
    // It outlasts a set-up that fails, and goes in after the Retry.
    await state.until(() => !state.now.setup, never())
    await state.submit({ text, wait: false, patient: true, onTyped: () => state.firstPromptTyped() }, never())
    state.setFirstPrompt(undefined)
    return true
  } catch (error) {
    if (!state.now.firstPrompt) return false
    state.setFirstPrompt({ text, since: Date.now(), reason: reasonFor(state.now, error) })
    await untilTakenLate(state)
    return false
  }
}

/** Goes on with the one that an earlier core had. */
export function takeUpFirstPrompt(state: SessionState, submit: (text: string) => void): void {
  const { firstPrompt, turnsWhenTyped } = state.now
  if (firstPrompt && turnsWhenTyped !== undefined) void followTypedPrompt(state)
  else if (firstPrompt && state.owesFirstPrompt) submit(firstPrompt.text)
}

/** For one that an earlier core typed. It is never typed again unasked. */
async function followTypedPrompt(state: SessionState): Promise<void> {
  const { firstPrompt } = state.now
  if (isTaken(state.now)) return state.setFirstPrompt(undefined)
  if (firstPrompt) state.setFirstPrompt({ reason: NOT_SEEN, ...firstPrompt })
  await untilTakenLate(state)
}

const isTaken = ({ turns, turnsWhenTyped = Infinity }: SessionStatus): boolean => turns > turnsWhenTyped

/** A stalled agent reads it in the end, or a person presses Enter on it. */
async function untilTakenLate(state: SessionState): Promise<void> {
  const unsent = state.now.firstPrompt
  const isStillThere = (): boolean => !hasEnded(state.now.state) && state.now.firstPrompt === unsent
  await state.until(() => isTaken(state.now) || !isStillThere(), never()).catch(() => undefined)
  if (isTaken(state.now) && isStillThere()) state.setFirstPrompt(undefined)
}

/** A failure's own message is for a script, and this is shown in the pane. */
function reasonFor({ state, error, exitCode }: SessionStatus, cause: unknown): string {
  const { code, message } = toFailure(cause)
  const reasons: Partial<Record<ErrorCode, string>> = {
    EXITED: hasEnded(state)
      ? (error ?? `The program exited with code ${exitCode}.`)
      : 'The agent went back to its shell first.',
    TIMEOUT: 'It was typed, but the agent began no turn.',
    BLOCKED: 'A dialog opened before it could be submitted.',
    DRAFT: 'Someone began to type before it could be submitted.',
  }
  return reasons[code] ?? message
}
