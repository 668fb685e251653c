import { toFailure } from '../../src-shared/errors.ts'
import { isInTurn, type Pane } from '../../src-shared/model.ts'
import type { CoreHandle } from '../core/handle.ts'
import { goToPane } from '../window/focus.ts'
import { showError } from '../window/state.ts'
import { offerRemedy, showWarnings, type Remedy } from './missing-folder.ts'
import { askAboutRun } from './run.ts'

export async function startAgain(core: CoreHandle, { id, worktree }: Pane): Promise<void> {
  const start = async (remedy: Remedy): Promise<void> => {
    showWarnings(await core.call('start', { target: id, ...remedy }))
    goToPane(core, id)
  }
  await start({ recreate: worktree?.gone }).catch((error: unknown) =>
    // It is a Run pane, whose command has changed.
    toFailure(error).code === 'UNAUTHORIZED' ? askAboutRun(id) : offerRemedy(error, start),
  )
}

/** A turn can be taken up only in a conversation that still runs, or that its agent has saved. */
export function canRetry({ state, unsent, lastTurn, pid, sessionId }: Pane): boolean {
  if (unsent) return true
  return !isInTurn(state) && (lastTurn?.outcome ?? 'done') !== 'done' && (pid ?? sessionId) !== undefined
}

const retrying = new Set<string>()

/** A second press while the agent starts would prompt it twice. */
export async function retry(core: CoreHandle, { id }: Pane): Promise<void> {
  if (retrying.has(id)) return
  retrying.add(id)
  goToPane(core, id)
  try {
    await core.call('retry', { target: id })
  } catch (error) {
    // The core's words for this are meant for a script.
    if (toFailure(error).code !== 'DRAFT') throw error
    showError('There is text in the agent’s input box. Submit or clear it, and then retry.')
  } finally {
    retrying.delete(id)
  }
}
