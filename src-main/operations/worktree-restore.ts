import { matcherFor, originOf, type GitScope } from '../worktrees/origin.ts'
import { restoreWorktree, withSetupNote } from '../worktrees/restore.ts'
import type { Operation } from './operation.ts'

export const worktreeRestore: Operation<'worktreeRestore', keyof GitScope> = async (
  context,
  { cwd, branch: name, base, savedId, env },
) => {
  const [origin, isMeant] = [await originOf(context, cwd, env), await matcherFor(name, cwd)]
  const restored = await context.checkouts.repositories.withLock(origin, (observed) =>
    restoreWorktree(context.records, origin, observed, { isMeant, name, base, savedId }),
  )
  return {
    branch: context.records.worktrees.at(restored.path)?.branch,
    ...(await withSetupNote(context.records, restored)),
  }
}
