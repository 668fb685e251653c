import { CallsignError } from '../../src-shared/errors.ts'
import { refuseWhileWorking } from '../panes/in-worktree.ts'
import { commitOf } from '../worktrees/git.ts'
import { restoreMergedBranch } from '../worktrees/landing/branch.ts'
import { refuseOverwriting } from '../worktrees/landing/in-the-way.ts'
import { contains, upstreamOf } from '../worktrees/landing/merged.ts'
import { moveBase } from '../worktrees/landing/move-base.ts'
import { checkoutOf } from '../worktrees/landing/target.ts'
import { matcherFor, originOf, type GitScope } from '../worktrees/origin.ts'
import type { Landed } from '../worktrees/record.ts'
import { restoreWorktree, withSetupNote } from '../worktrees/restore.ts'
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
    const landed = record?.task?.landed
    if (!record || !landed) throw new CallsignError('NOT_FOUND', `There is no finish of "${name}" to undo.`)
    const { base, branch, before, after } = landed
    const movesBase = before !== after
    if (movesBase) await requireLatest(gitDir, landed)
    const checkout = movesBase ? await checkoutOf(gitDir, observed, base) : undefined
    if (checkout !== undefined) {
      await refuseWhileWorking(context, checkout, context.caller.pane?.id)
      await refuseOverwriting(checkout, after, before)
    }

    // The branch comes first, so that at no moment is the work on neither.
    await restoreMergedBranch(gitDir, landed)
    const wanted = { name: branch, isMeant: ({ path }: { path: string }) => path === record.path }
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

async function requireLatest(gitDir: string, { base, branch, after }: Landed): Promise<void> {
  const pushed = await upstreamOf(gitDir, base)
  const isPushed = pushed !== undefined && (await contains(gitDir, pushed, after))
  if (!isPushed && (await commitOf(gitDir, `refs/heads/${base}`)) === after) return
  const why = isPushed ? 'has been pushed' : 'has moved on'
  const message = `${base} ${why} since ${branch} was merged, so it was left as it is. \`git revert\` undoes a change with a new commit.`
  throw new CallsignError('WOULD_LOSE_WORK', message)
}
