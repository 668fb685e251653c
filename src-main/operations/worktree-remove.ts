import { CallsignError } from '../../src-shared/errors.ts'
import type { Removal } from '../../src-shared/worktrees.ts'
import { asLoss, closeAll, hasProgram, panesIn } from '../panes/in-worktree.ts'
import { findWorktree, lastBranchOf } from '../worktrees/find.ts'
import { matcherFor, originOf, type GitScope } from '../worktrees/origin.ts'
import { reconcile, type Observed } from '../worktrees/reconcile.ts'
import { refuseOutright } from '../worktrees/removable.ts'
import { assess, discardedOf, listingOf, retire, wouldLose } from '../worktrees/remove.ts'
import type { Repository } from '../worktrees/repository.ts'
import type { WorktreeRecords } from '../worktrees/table.ts'
import type { Operation } from './operation.ts'

export const worktreeRemove: Operation<'worktreeRemove', keyof GitScope | 'sessions' | 'views'> = async (
  context,
  { cwd, branch: name, force = false, dryRun, agreed },
) => {
  const [origin, isMeant] = [await originOf(context, cwd), await matcherFor(name, cwd)]
  return context.checkouts.repositories.withLock(origin, async (observed) => {
    const found = findWorktree(context.records, observed, name, isMeant)
    const panes = found.presence === 'present' ? await panesIn(context, found.path) : []
    refuseOutright(context.records, found, observed, panes)
    const running = panes.filter(hasProgram)
    const open = running.map(asLoss)
    let mayDiscard: string[] | undefined
    if (dryRun || agreed !== undefined || (!force && open.length > 0)) {
      const findings = await assess(context.records, origin, found)
      const [branch, losses] = [lastBranchOf(context.records, found), [...open, ...findings.losses]]
      const listing = listingOf(
        findings,
        running.map(({ id }) => id),
      )
      mayDiscard = discardedOf(findings)
      if (dryRun) return { branch, path: found.path, losses, discarded: mayDiscard, listing }
      if (agreed !== undefined && agreed !== listing) {
        const message = `What is in ${found.path} has changed since it was listed. Nothing was removed.`
        throw new CallsignError('WOULD_LOSE_WORK', message, { losses })
      }
      if (!force && open.length > 0) throw wouldLose(found, branch, losses)
    }
    // First, so that what their programs write as they end is saved too.
    let closedPaneIds = force ? await closeAll(context, panes) : undefined
    const now = closedPaneIds ? await stillThere(context.records, origin, found) : found
    const remove = (): Promise<Removal> => retire(context.records, origin, now, { force, mayDiscard })
    const removal = await context.checkouts.counts.whileUnwatched(now.path, remove)
    closedPaneIds ??= await closeAll(
      context,
      panes.filter(({ shows }) => shows),
    )
    return { ...removal, losses: [...open, ...removal.losses], closedPaneIds }
  })
}

/** An agent may have committed while it was being ended. */
async function stillThere(records: WorktreeRecords, repository: Repository, before: Observed): Promise<Observed> {
  return (await reconcile(records, repository)).find(({ path }) => path === before.path) ?? before
}
