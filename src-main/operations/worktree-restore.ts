import { restoreWorktree } from '../worktrees/restore.ts'
import type { Operation } from './operation.ts'
import { matcherFor, originOf } from './repository.ts'

export const worktreeRestore: Operation<'worktreeRestore'> = async (
  context,
  { cwd, branch: name, base, savedId, env },
) => {
  const [origin, isMeant] = [await originOf(context, cwd, env), await matcherFor(name, cwd)]
  const { path, note } = await context.checkouts.repositories.inTurn(origin, (observed) =>
    restoreWorktree(context, origin, observed, { isMeant, name, base, savedId }),
  )
  return { branch: context.worktrees.at(path)?.branch, path, note }
}
