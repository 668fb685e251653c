import { isFolder } from '../../system/files.ts'
import { commitOf, git, LIMIT_MS } from '../git.ts'
import type { Committing } from '../pending.ts'
import { conflictsIn } from '../status.ts'
import type { WorktreeRecords } from '../table.ts'
import { treesOf } from './snapshot.ts'

/** After a commit that was not made, stages again just what was staged before. */
export async function settleCommit({ store, worktrees }: WorktreeRecords, committing: Committing): Promise<void> {
  const { checkout, head, staged, all } = committing
  if (isFolder(checkout) && (await commitOf(checkout, 'HEAD')) === head && (await conflictsIn(checkout)).length === 0) {
    const now = await treesOf(checkout)
    // A hook may have rewritten files, and staged them or not. Anything else is somebody's own staging since.
    if ([all, now.all].includes(now.staged) && now.staged !== staged)
      await git(checkout, ['read-tree', '--reset', staged], { limitMs: LIMIT_MS.work })
  }
  store.transact(() => worktrees.end(committing))
}
