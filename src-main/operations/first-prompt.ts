import { isAgentCommand } from '../../src-shared/automatic-names.ts'
import { messageOf } from '../../src-shared/errors.ts'
import type { LivePane } from '../panes/live-pane.ts'
import { submit } from '../panes/submit.ts'
import type { Context } from './operation.ts'

/** It is typed, not passed as an argument, so it is never taken for a flag or a subcommand, or shown by `ps`. */
export async function submitFirstPrompt({ naming, panes }: Context, pane: LivePane, text: string): Promise<void> {
  pane.update({ owesFirstPrompt: true })
  const { signal } = new AbortController()
  try {
    // It outlasts a set-up that fails, and goes in after the Retry.
    await pane.until(() => !pane.inSetup, signal)
    await submit(pane, { text, wait: false, patient: true }, signal)
    // An agent that is followed gives its first prompt through its own store.
    const handle = pane.watcher?.identity.hasSpoken || isAgentCommand(text) ? undefined : panes.find(pane.id)?.handle
    if (handle !== undefined) naming.generation.request(handle, text)
  } catch (error) {
    if (pane.process) pane.update({ error: `The first prompt was not taken. ${messageOf(error)}` })
  }
  pane.update({ owesFirstPrompt: false })
}
