import { openTarget, type Operation } from './operation.ts'
import { goneWorktreeError } from './repository.ts'

/** Wakes a sleeping pane, or runs an ended one again. A running one is left alone. */
export const start: Operation<'start'> = async (context, { target }) => {
  const pane = context.supervisor.pane(openTarget(context, target).pane.id)
  await context.supervisor.start(pane)
  if (pane.state === 'failed') {
    const { worktree, project } = context.views.pane(pane.id)
    const remedy =
      worktree?.gone && worktree.branch ? goneWorktreeError(worktree.branch, worktree.path, project) : undefined
    throw remedy ?? pane.endedError()
  }
  return context.views.pane(pane.id)
}
