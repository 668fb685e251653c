import type { InputOf, OutputOf } from '../../src-shared/contract/operations.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { clearAway } from '../panes/clear-away.ts'
import { messagesIn, usualMessage } from '../panes/commit-message.ts'
import { asLoss, hasProgram, panesIn, refuseWhileWorking } from '../panes/in-worktree.ts'
import { baseOf, tipOf } from '../worktrees/base.ts'
import { findWorktree } from '../worktrees/find.ts'
import { commitAll, uncommittedIn, type Uncommitted } from '../worktrees/landing/commit.ts'
import { joinedCommit } from '../worktrees/landing/join.ts'
import { isMerged } from '../worktrees/landing/merged.ts'
import { moveBase } from '../worktrees/landing/move-base.ts'
import { planMerge, requireFinishable, type Finishable, type MergePlan } from '../worktrees/landing/plan.ts'
import { matcherFor, originOf, type GitScope } from '../worktrees/origin.ts'
import type { Observed } from '../worktrees/reconcile.ts'
import type { Landed } from '../worktrees/record.ts'
import { refuseOutright } from '../worktrees/removable.ts'
import { assess, wouldLose } from '../worktrees/remove.ts'
import type { Origin } from '../worktrees/repository.ts'
import { costOfTask } from '../worktrees/task-cost.ts'
import type { Needs, Operation } from './operation.ts'

type Member = keyof GitScope | 'caller' | 'sessions' | 'views'
type Input = InputOf<'worktreeFinish'>

interface Checked {
  task: Finishable
  plan: MergePlan
  uncommitted?: Uncommitted
}

export const worktreeFinish: Operation<'worktreeFinish', Member> = async (context, input) => {
  const { repositories } = context.checkouts
  const origin = await originOf(context, input.cwd, input.env)
  const first = await repositories.withLock(origin, (observed) => check(context, observed, input))
  const { task, uncommitted } = first
  const work = { messages: await messagesIn(context.records, task), hasUncommitted: uncommitted !== undefined }
  const message = input.message ?? (await usualMessage(context, task, work))
  const committed = uncommitted && (await commitAll(context, origin, task, message))

  const squash = input.squash ?? false
  const ofMerge = (!committed && input.message) || `Merge branch '${task.branch}'`
  const joining = { folder: task.path, squash, message: squash ? message : ofMerge, isChecked: !!committed }

  // Hooks run out of turn, since they can take minutes. So after each run of them, everything is checked again.
  const checkAgain = (observed: Observed[]): Promise<Checked> =>
    check(context, observed, { ...input, branch: task.path, base: first.plan.base }, true)
  return repositories.withMergeLock(origin, async () => {
    const planned = await repositories.withLock(origin, checkAgain)
    const { before, tree } = planned.plan
    const joined = tree ? await joinedCommit(origin, { ...joining, before, tree, tip: planned.task.tip }) : undefined
    return repositories.withLock(origin, async (observed) => {
      const checked = requireUnmoved(planned, await checkAgain(observed))
      origin.signal.throwIfAborted()
      const { output: afterMove, ...landed } = await land(context, origin, checked, joined?.commit, input)
      const output = [committed?.output, ...(joined?.outputs ?? []), afterMove].filter(Boolean).join('\n') || undefined
      const cost = costOfTask(context.records, checked.task)
      return { ...landed, output, cost, ...(await clearAway(context, task.path)) }
    })
  })
}

function requireUnmoved(planned: Checked, now: Checked): Checked {
  if (now.plan.before === planned.plan.before && now.task.tip === planned.task.tip) return now
  const moved = now.task.tip === planned.task.tip ? now.plan.base : now.task.branch
  throw new CallsignError('GIT_FAILED', `${moved} has moved meanwhile, so nothing was merged. Finish it again.`)
}

/** Whatever can be refused is refused here, before anything changes. */
async function check(
  context: Needs<Member>,
  observed: Observed[],
  input: Input,
  isCommitted = false,
): Promise<Checked> {
  const found = findWorktree(context.records, observed, input.branch, await matcherFor(input.branch, input.cwd))
  const task = requireFinishable(context.records, found)
  await refuseWhileWorking(context, task.path)
  const uncommitted = isCommitted ? undefined : await uncommittedIn(task)
  const plan = input.ifMerged
    ? await requireMerged(context, task, uncommitted)
    : await planMerge(context.records, observed, task, { base: input.base, uncommitted })
  // A lead is in a turn for as long as its call lasts.
  if (plan.checkout !== undefined) await refuseWhileWorking(context, plan.checkout, context.caller.pane?.id)
  if (!input.keep && !isCommitted) await requireRemovable(context, task, found, observed, input)
  return { task, plan, uncommitted }
}

async function requireMerged(
  { records: { worktrees } }: Needs<'records'>,
  task: Finishable,
  uncommitted: Uncommitted | undefined,
): Promise<MergePlan> {
  const base = baseOf(worktrees, task)
  const before = await tipOf(task.path, base)
  if (!uncommitted && before !== undefined && (await isMerged(worktrees, task))) return { base, before }
  const why = uncommitted ? 'has changes that are not committed' : `has not been merged into ${base}`
  throw new CallsignError('WOULD_LOSE_WORK', `${task.branch} ${why}.`)
}

async function requireRemovable(
  context: Needs<Member>,
  task: Finishable,
  found: Observed,
  observed: Observed[],
  { force }: Input,
): Promise<void> {
  const panes = await panesIn(context, task.path)
  refuseOutright(context.records, found, observed, panes)
  if (force) return
  const { losses, submodules } = await assess(context.records, task, found)
  // The commit takes care of these, unless they are in a submodule.
  const lasting = losses.filter(
    ({ kind, what }) =>
      !['changed', 'untracked', 'operation'].includes(kind) || submodules.some((folder) => what.startsWith(folder)),
  )
  const all = [...panes.filter(hasProgram).map(asLoss), ...lasting]
  const remedy = 'Nothing was merged. --force closes the panes and saves the rest, and --keep leaves the worktree.'
  if (all.length > 0) throw wouldLose(found, task.branch, all, remedy)
}

/** With no `commit`, the base has it all already. */
async function land(
  { records, checkouts }: Needs<'records' | 'checkouts'>,
  origin: Origin,
  { task: { path, branch, tip, task }, plan: { base, before, checkout } }: Checked,
  commit: string | undefined,
  { keep, force }: Input,
): Promise<Omit<OutputOf<'worktreeFinish'>, 'removed'>> {
  const clearing = keep ? undefined : force ? 'force' : 'plain'
  if (commit === undefined) {
    // A finish that kept the worktree can still be undone after the one that clears it away.
    const landed = task?.landed?.tip === tip && task.landed.after === before ? task.landed : undefined
    const unmoved: Landed = { base, branch, tip, before, after: before, ...landed, clearing }
    records.store.transact(() => records.worktrees.amendTask(path, { landed: unmoved }))
    return { base, branch, path, commit: before, wasMerged: true }
  }
  const landed: Landed = { base, branch, tip, before, after: commit, clearing }
  const toTheEnd = { ...origin, signal: checkouts.repositories.signal }
  const output = await moveBase(records, toTheEnd, { worktree: path, checkout, landed })
  return { base, branch, path, commit, output }
}
