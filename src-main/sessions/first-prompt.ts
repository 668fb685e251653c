import { toFailure, type ErrorCode } from '../../src-shared/errors.ts'
import { hasEnded } from '../../src-shared/model.ts'
import type { SessionStatus } from '../panes/session.ts'
import type { SessionState } from './session-state.ts'

/**
 * Says whether the prompt was taken. It is submitted, not passed as an argument, so it is never taken for a flag or a
 * subcommand, or shown by `ps`. One that is not taken stays with the pane, with the reason.
 */
export async function deliverFirstPrompt(state: SessionState, text: string): Promise<boolean> {
  state.setFirstPrompt({ text, since: Date.now() })
  const { signal } = new AbortController()
  let turnsWhenTyped = Infinity
  const onTyped = (): void => void (turnsWhenTyped = state.now.turns)
  try {
    // It outlasts a set-up that fails, and goes in after the Retry.
    await state.until(() => !state.now.setup, signal)
    await state.submit({ text, wait: false, patient: true, onTyped }, signal)
    state.setFirstPrompt(undefined)
    return true
  } catch (error) {
    if (!state.now.firstPrompt) return false
    const unsent = { text, since: Date.now(), reason: reasonFor(state.now, error) }
    state.setFirstPrompt(unsent)
    // A stalled agent reads it in the end, or a person presses Enter on it.
    const isStillThere = (): boolean => !hasEnded(state.now.state) && state.now.firstPrompt === unsent
    const isTaken = (): boolean => state.now.turns > turnsWhenTyped
    await state.until(() => isTaken() || !isStillThere(), signal).catch(() => undefined)
    if (isTaken() && isStillThere()) state.setFirstPrompt(undefined)
    return false
  }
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
