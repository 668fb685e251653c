import { CallsignError, toFailure } from '../../src-shared/errors.ts'
import { isOpen } from '../../src-shared/pull-requests.ts'
import { messagesIn, usualMessage } from '../panes/commit-message.ts'
import { refuseWhileWorking } from '../panes/in-worktree.ts'
import { baseOf } from '../worktrees/base.ts'
import { findCheckout } from '../worktrees/find.ts'
import { commitAll, uncommittedIn } from '../worktrees/landing/commit.ts'
import type { GitScope } from '../worktrees/origin.ts'
import { requireBranch, suggestedText } from '../worktrees/pull-requests/proposal.ts'
import { push, remoteBaseOf, remoteFor } from '../worktrees/pull-requests/remote.ts'
import { createPullRequest, editPullRequest } from '../worktrees/pull-requests/submit.ts'
import type { Operation } from './operation.ts'

type Member = keyof GitScope | 'caller' | 'pullRequests' | 'sessions' | 'views'

/** Each step leaves what git and GitHub can be asked about, so after a failure or a kill it is simply run again. */
export const worktreePullRequest: Operation<'worktreePullRequest', Member> = async (context, input) => {
  const { records, pullRequests } = context
  const { origin, record } = await findCheckout(context, input.cwd, input.branch, input.env)
  const [{ path }, branch] = [record, requireBranch(record)]
  const remote = await remoteFor(path, branch)
  // Before anything changes, this shows that gh is there and logged in.
  const found = await pullRequests.ask(path, branch, input.env)
  const open = found && isOpen(found.pullRequest) ? found : undefined
  const ownBase = input.base ?? baseOf(records.worktrees, record)
  const base = input.base === undefined && open ? open.base : (await remoteBaseOf(path, ownBase))?.name
  if (base === undefined || base === branch) {
    const message = `"${ownBase}" is no branch that ${branch} could be merged into. Give one with --base.`
    throw new CallsignError('INVALID_BRANCH', message)
  }
  // An agent may open the pull request for its own work.
  await refuseWhileWorking(context, path, context.caller.pane?.id)
  const [messages, hasUncommitted] = [await messagesIn(records, record), (await uncommittedIn(record)) !== undefined]
  if (!open && !hasUncommitted && messages.length === 0 && input.base === undefined)
    throw new CallsignError('NOT_FOUND', `${branch} has nothing that ${ownBase} lacks.`)

  const usual = await usualMessage(context, record, { messages, hasUncommitted })
  const committed = hasUncommitted ? await commitAll(context, origin, record, input.message ?? usual) : undefined
  let done = committed ? 'The changes are committed. ' : ''
  try {
    const output = [committed?.output, await push(path, remote, branch, origin)].filter(Boolean).join('\n')
    done = `${branch} is pushed to ${remote.name}. `
    pullRequests.times.notePush(path)
    const place = { cwd: path, signal: origin.signal, callerEnv: input.env }
    const suggested = await suggestedText(path, usual, messages)
    const { title = suggested.title, body = suggested.body, draft } = input
    if (open) await editPullRequest(place, open, { title: input.title, body: input.body, base })
    else done = `Opened ${await createPullRequest(place, remote, { branch, base, title, body, draft })}. `
    const now = await pullRequests.ask(path, branch, input.env)
    if (!now) throw new CallsignError('GH_FAILED', 'gh does not list its pull request yet.')
    return { pullRequest: now.pullRequest, created: !open, remote: remote.name, output: output || undefined }
  } catch (error) {
    const failure = toFailure(error)
    throw CallsignError.from({ ...failure, message: done + failure.message })
  }
}
