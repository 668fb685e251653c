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
  const committed = uncommitted && (await commitAll(context, origin, task.path, message))

  return repositories.withLock(origin, async (observed) => {
    // Hooks have taken their time, and may have changed the files.
    const checked = await check(context, observed, { ...input, branch: task.path }, true)
    const ofMerge = (!committed && input.message) || `Merge branch '${task.branch}'`
    const joining = { squash: input.squash ?? false, message: input.squash ? message : ofMerge, isChecked: !!committed }
    const { outputs, ...landed } = await land(context, origin, checked, joining, input)
    const output = [committed?.output, ...outputs].filter(Boolean).join('\n') || undefined
    return { ...landed, output, ...(await clearAway(context, task.path)) }
  })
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
  const uncommitted = isCommitted ? undefined : await uncommittedIn(task.path)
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
  const { losses } = await assess(context.records, task, found)
  const lasting = losses.filter(({ kind }) => !['changed', 'untracked', 'operation'].includes(kind))
  const all = [...panes.filter(hasProgram).map(asLoss), ...lasting]
  const remedy = 'Nothing was merged. --force closes the panes and saves the rest, and --keep leaves the worktree.'
  if (all.length > 0) throw wouldLose(found, task.branch, all, remedy)
}

async function land(
  { records, checkouts }: Needs<'records' | 'checkouts'>,
  origin: Origin,
  { task: { path, branch, tip, task }, plan: { base, before, checkout, tree } }: Checked,
  joining: { squash: boolean; message: string; isChecked: boolean },
  { keep, force }: Input,
): Promise<Omit<OutputOf<'worktreeFinish'>, 'removed'> & { outputs: string[] }> {
  const clearing = keep ? undefined : force ? 'force' : 'plain'
  if (tree === undefined) {
    // A finish that kept the worktree can still be undone after the one that clears it away.
    const landed = task?.landed?.tip === tip && task.landed.after === before ? task.landed : undefined
    const unmoved: Landed = { base, branch, tip, before, after: before, ...landed, clearing }
    records.store.transact(() => records.worktrees.amendTask(path, { landed: unmoved }))
    return { base, branch, path, commit: before, wasMerged: true, outputs: [] }
  }
  const { commit, outputs } = await joinedCommit(origin, { ...joining, folder: path, before, tip, tree })
  const landed: Landed = { base, branch, tip, before, after: commit, clearing }
  const toTheEnd = { ...origin, signal: checkouts.repositories.signal }
  outputs.push(await moveBase(records, toTheEnd, { worktree: path, checkout, landed }))
  return { base, branch, path, commit, outputs }
}
