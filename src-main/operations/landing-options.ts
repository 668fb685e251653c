import { messagesIn, usualMessage } from '../panes/commit-message.ts'
import { workingIn } from '../panes/in-worktree.ts'
import { baseOf } from '../worktrees/base.ts'
import { findCheckout } from '../worktrees/find.ts'
import { localBranchFor } from '../worktrees/landing/target.ts'
import type { GitScope } from '../worktrees/origin.ts'
import { listingOf } from '../worktrees/review/listing.ts'
import { costOfTask } from '../worktrees/task-cost.ts'
import type { Operation } from './operation.ts'

export const landingOptions: Operation<'landingOptions', keyof GitScope | 'sessions' | 'views'> = async (
  context,
  { cwd, branch: name },
) => {
  const { record, observed } = await findCheckout(context, cwd, name)
  const { gitDir, path, branch, detached } = record
  const base = baseOf(context.records.worktrees, record)
  const [local, messages, { commits, files, omitted }] = await Promise.all([
    localBranchFor(gitDir, base),
    messagesIn(context.records, record),
    listingOf({ checkout: record, base, uncommitted: true }),
  ])
  const into = local === branch ? undefined : local
  const uncommittedFiles = files.length + omitted
  const checkouts = observed.filter((found) => found.path === path || (into !== undefined && found.branch === into))
  const working = await Promise.all(checkouts.map((found) => workingIn(context, found.path)))
  return {
    path,
    branch: detached ? undefined : branch,
    base,
    into,
    commits,
    subjects: messages.map((message) => message.split('\n', 1).join()),
    uncommittedFiles,
    message: await usualMessage(context, record, { messages, hasUncommitted: uncommittedFiles > 0 }),
    cost: costOfTask(context.records, record),
    workingPaneIds: working.flat().map(({ id }) => id),
  }
}
