import { CallsignError } from '../../src-shared/errors.ts'
import { refuseWhileWorking } from '../panes/in-worktree.ts'
import { commitOf, contains, git } from '../worktrees/git.ts'
import { restoreMergedBranch } from '../worktrees/landing/branch.ts'
import { refuseOverwriting } from '../worktrees/landing/in-the-way.ts'
import { upstreamOf } from '../worktrees/landing/merged.ts'
import { moveBase } from '../worktrees/landing/move-base.ts'
import { checkoutOf } from '../worktrees/landing/target.ts'
import { matcherFor, originOf, type GitScope } from '../worktrees/origin.ts'
import type { Landed, WorktreeRecord } from '../worktrees/record.ts'
import { restoreWorktree, withSetupNote } from '../worktrees/restore.ts'
import { savedIn } from '../worktrees/saved.ts'
import type { Operation } from './operation.ts'

export const worktreeUnfinish: Operation<'worktreeUnfinish', keyof GitScope | 'caller' | 'sessions' | 'views'> = async (
  context,
  { cwd, branch: name, env },
) => {
  const { records, checkouts } = context
  const [origin, isMeant] = [await originOf(context, cwd, env), await matcherFor(name, cwd)]
  const { gitDir } = origin
  return checkouts.repositories.withLock(origin, async (observed) => {
    const record = records.worktrees.of(gitDir).findLast((other) => isMeant(other) && other.task?.landed)
    const landed = record && (await landedOf(record))
    if (!record || !landed) throw new CallsignError('NOT_FOUND', `There is no finish of "${name}" to undo.`)
    const { base, branch, before, after } = landed
    const movesBase = before !== after
    if (movesBase) await requireUndoable(gitDir, landed)
    const checkout = movesBase ? await checkoutOf(gitDir, observed, base) : undefined
    if (checkout !== undefined) {
      await refuseWhileWorking(context, checkout, context.caller.pane?.id)
      await refuseOverwriting(checkout, after, before)
    }

    // The branch comes first, so that at no moment is the work on neither.
    await restoreMergedBranch(gitDir, landed)
    const tip = await commitOf(gitDir, `refs/heads/${branch}`)
    // A save from an earlier removal would come back on no branch, and without the task's work.
    const saved = (await savedIn(gitDir)).findLast(({ path, head }) => path === record.path && head === tip)
    const isThatOne = ({ path }: { path: string }): boolean => path === record.path
    const wanted = { name: branch, isMeant: isThatOne, savedId: saved?.id ?? null }
    const restored =
      record.state === 'present'
        ? { path: record.path, notes: [] }
        : await restoreWorktree(records, origin, observed, wanted)
    const toTheEnd = { ...origin, signal: checkouts.repositories.signal }
    if (movesBase) await moveBase(records, toTheEnd, { worktree: restored.path, checkout, landed, isUndo: true })
    records.store.transact(() => {
      for (const path of [record.path, restored.path]) records.worktrees.amendTask(path, { landed: undefined })
    })
    return { base, branch, ...(await withSetupNote(records, restored)) }
  })
}

/** The branch of a worktree that was kept may have been renamed since. */
async function landedOf({ gitDir, branch, task }: WorktreeRecord): Promise<Landed | undefined> {
  const landed = task?.landed
  const tipOf = (name: string): Promise<string | undefined> => commitOf(gitDir, `refs/heads/${name}`)
  if (!landed || branch === undefined || (await tipOf(landed.branch)) !== undefined) return landed
  const tip = await tipOf(branch)
  return tip !== undefined && (await contains(gitDir, tip, landed.tip)) ? { ...landed, branch } : landed
}

/** A branch can be pushed without following the remote's. */
async function isPushed(gitDir: string, { base, after }: Landed): Promise<boolean> {
  const upstream = await upstreamOf(gitDir, base)
  if (upstream !== undefined && (await contains(gitDir, upstream, after))) return true
  return (await git(gitDir, ['for-each-ref', `--contains=${after}`, `refs/remotes/*/${base}`])) !== ''
}

async function requireUndoable(gitDir: string, landed: Landed): Promise<void> {
  const { base, branch, tip, after } = landed
  const refuse = (why: string): never => {
    const message = `${why} since ${branch} was merged, so nothing was undone. \`git revert\` undoes a change with a new commit.`
    throw new CallsignError('WOULD_LOSE_WORK', message)
  }
  if (await isPushed(gitDir, landed)) refuse(`${base} has been pushed`)
  const baseNow = await commitOf(gitDir, `refs/heads/${base}`)
  if (baseNow !== after) refuse(`${base} has ${baseNow === undefined ? 'been renamed or deleted' : 'moved on'}`)
  // The work would then be on neither.
  const now = await commitOf(gitDir, `refs/heads/${branch}`)
  if (now !== undefined && !(await contains(gitDir, now, after)) && !(await contains(gitDir, now, tip)))
    refuse(`The branch ${branch} has been reset or rewritten`)
}
