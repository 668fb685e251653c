import { messageOf } from '../../src-shared/errors.ts'
import { logError } from '../system/log.ts'
import { deleteMergedBranch } from '../worktrees/landing/branch.ts'
import type { GitScope } from '../worktrees/origin.ts'
import { reconcile, type Observed } from '../worktrees/reconcile.ts'
import type { Landed } from '../worktrees/record.ts'
import { refuseOutright } from '../worktrees/removable.ts'
import { retire, wouldLose } from '../worktrees/remove.ts'
import type { Repository } from '../worktrees/repository.ts'
import { asLoss, closeAll, hasProgram, panesIn, refuseWhileWorking, type OpenPanes } from './in-worktree.ts'

/* The last step of a finish: once its branch is merged, a worktree goes with its panes and that branch. */

type Scope = OpenPanes & Pick<GitScope, 'records' | 'checkouts'>

export interface Cleared {
  removed: boolean
  savedId?: string
  closedPaneIds?: string[]
  warning?: string
}

async function remove(
  scope: Scope,
  repository: Repository,
  path: string,
  landed: Landed,
  done: Cleared,
): Promise<void> {
  const { records, checkouts } = scope
  const force = landed.clearing === 'force'
  const look = async (): Promise<[Observed | undefined, Observed[]]> => {
    const observed = await reconcile(records, repository)
    const found = observed.find((other) => other.path === path)
    if (found && found.head !== landed.tip) throw new Error('It has had a commit since.')
    return [found, observed]
  }
  const [found, observed] = await look()
  if (found) {
    const panes = await panesIn(scope, path)
    await refuseWhileWorking(scope, path)
    refuseOutright(records, found, observed, panes)
    if (!force && panes.some(hasProgram)) throw wouldLose(found, landed.branch, panes.filter(hasProgram).map(asLoss))
    done.closedPaneIds = await closeAll(scope, force ? panes : panes.filter(({ shows }) => shows))
    // An agent may have committed while it was being ended.
    const [now = found] = await look()
    const removal = await checkouts.counts.whileUnwatched(path, () => retire(records, repository, now, { force }))
    done.savedId = removal.savedId
  }
  done.removed = true
  await deleteMergedBranch(repository, landed)
}

/** The merge stands whatever happens here, so a failure is only a warning. Call it in the repository's turn. */
export async function clearAway(scope: Scope, path: string): Promise<Cleared> {
  const { store, worktrees } = scope.records
  const record = worktrees.at(path)
  const landed = record?.task?.landed
  const done: Cleared = { removed: false }
  if (!record || !landed?.clearing) return done
  try {
    await remove(scope, { gitDir: record.gitDir, project: record.project }, path, landed, done)
  } catch (error) {
    // The next core goes on from here.
    scope.checkouts.repositories.signal.throwIfAborted()
    done.warning = `It is merged, but its ${done.removed ? 'branch' : 'worktree'} was left. ${messageOf(error)}`
  }
  store.transact(() => worktrees.amendTask(path, { landed: { ...landed, clearing: undefined } }))
  return done
}

/** For the finishes that the last core was cut off in. It takes its turns at once, ahead of any client's. */
export function resumeClearing(scope: Scope): void {
  const { worktrees } = scope.records
  const moving = worktrees
    .pending()
    .flatMap((change) => (change.kind === 'move' && worktrees.at(change.worktree)) || [])
  for (const record of [...moving, ...worktrees.beingCleared()]) {
    scope.checkouts.repositories
      .withLock(record, () => clearAway(scope, record.path))
      .catch((error: unknown) => logError('finishing a worktree', error))
  }
}
