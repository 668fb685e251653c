import { restoreWorktree } from '../worktrees/restore.ts'
import { setupFor } from '../worktrees/setup.ts'
import type { Operation } from './operation.ts'
import { matcherFor, originOf } from './repository.ts'

export const worktreeRestore: Operation<'worktreeRestore'> = async (
  context,
  { cwd, branch: name, base, savedId, env },
) => {
  const [origin, isMeant] = [await originOf(context, cwd, env), await matcherFor(name, cwd)]
  const { path, notes } = await context.checkouts.repositories.withLock(origin, (observed) =>
    restoreWorktree(context, origin, observed, { isMeant, name, base, savedId }),
  )
  // A set-up runs in a pane, where it can be seen, and this opens none.
  const due = context.worktrees.at(path)?.awaitsSetup && (await setupFor(context, path).catch(() => undefined))
  const command = due?.setup?.command ?? due?.setupSkipped
  context.store.transact(() => context.worktrees.amend(path, { awaitsSetup: undefined }))
  const note = [...notes, ...(command ? [`Its set-up command was not run: ${command}`] : [])].join(' ')
  return { branch: context.worktrees.at(path)?.branch, path, note: note || undefined }
}
