import { isOpen } from '../../src-shared/pull-requests.ts'
import { messagesIn, usualMessage } from '../panes/commit-message.ts'
import { baseOf } from '../worktrees/base.ts'
import { findCheckout } from '../worktrees/find.ts'
import type { GitScope } from '../worktrees/origin.ts'
import { requireBranch, suggestedText, unpushedIn } from '../worktrees/pull-requests/proposal.ts'
import { remoteBaseOf, remoteFor } from '../worktrees/pull-requests/remote.ts'
import { statusOf } from '../worktrees/status.ts'
import type { Operation } from './operation.ts'

type Member = keyof GitScope | 'pullRequests' | 'sessions' | 'views'

export const pullRequestOptions: Operation<'pullRequestOptions', Member> = async (context, { cwd, branch: name }) => {
  const { record } = await findCheckout(context, cwd, name)
  const [{ path }, branch] = [record, requireBranch(record)]
  const { name: remote } = await remoteFor(path, branch)
  const found = await context.pullRequests.ask(path, branch)
  if (found && isOpen(found.pullRequest)) return { ...found, remote, unpushedInBase: 0 }

  const ownBase = baseOf(context.records.worktrees, record)
  const [base, messages, { changed, untracked }] = await Promise.all([
    remoteBaseOf(path, ownBase),
    messagesIn(context.records, record),
    statusOf(path),
  ])
  const hasUncommitted = changed.length + untracked.length > 0
  const message = await usualMessage(context, record, { messages, hasUncommitted })
  return {
    remote,
    base: base?.name,
    ...(await suggestedText(path, message, messages)),
    pullRequest: found?.pullRequest,
    unpushedInBase: await unpushedIn(record, ownBase, base?.ref),
  }
}
