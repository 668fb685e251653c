import { isAgentCommand } from '../../src-shared/automatic-names.ts'
import { toFailure, type ErrorCode } from '../../src-shared/errors.ts'
import type { LivePane } from '../sessions/terminal/live-pane.ts'
import { submit } from '../sessions/terminal/submit.ts'
import type { Context } from './operation.ts'

/**
 * It is typed, not passed as an argument, so it is never taken for a flag or a subcommand, or shown by `ps`. The pane
 * keeps it until it has been taken.
 */
export async function submitFirstPrompt({ naming, panes }: Context, pane: LivePane, text: string): Promise<void> {
  pane.update({ firstPrompt: { text, since: Date.now() } })
  const { signal } = new AbortController()
  let turnsWhenTyped = Infinity
  const onTyped = (): void => void (turnsWhenTyped = pane.turns)
  try {
    // It outlasts a set-up that fails, and goes in after the Retry.
    await pane.until(() => !pane.setup, signal)
    await submit(pane, { text, wait: false, patient: true, onTyped }, signal)
    pane.update({ firstPrompt: undefined })
    // An agent that is followed gives its first prompt through its own store.
    const handle = pane.watcher?.identity.hasSpoken || isAgentCommand(text) ? undefined : panes.find(pane.id)?.handle
    if (handle !== undefined) naming.generation.request(handle, text)
  } catch (error) {
    if (!pane.firstPrompt) return
    const unsent = { text, since: Date.now(), reason: reasonFor(pane, error) }
    pane.update({ firstPrompt: unsent })
    await forgetIfTakenLate(pane, () => pane.turns > turnsWhenTyped, signal)
  }
}

/** A failure's own message is for a script, and this is shown in the pane. */
function reasonFor({ process, error, exitCode }: LivePane, cause: unknown): string {
  const { code, message } = toFailure(cause)
  const reasons: Partial<Record<ErrorCode, string>> = {
    EXITED: process
      ? 'The agent went back to its shell first.'
      : (error ?? `The program exited with code ${exitCode}.`),
    TIMEOUT: 'It was typed, but the agent began no turn.',
    BLOCKED: 'A dialog opened before it could be submitted.',
    DRAFT: 'Someone began to type before it could be submitted.',
  }
  return reasons[code] ?? message
}

/** A stalled agent reads it in the end, or a person presses Enter on it. */
async function forgetIfTakenLate(pane: LivePane, isTaken: () => boolean, signal: AbortSignal): Promise<void> {
  const { firstPrompt, process } = pane
  const isSame = (): boolean => process !== undefined && pane.process === process && pane.firstPrompt === firstPrompt
  await pane.until(() => isTaken() || !isSame(), signal).catch(() => undefined)
  if (isTaken() && isSame()) pane.update({ firstPrompt: undefined })
}
