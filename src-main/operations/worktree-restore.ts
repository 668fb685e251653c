import { matcherFor, originOf, type GitScope } from '../worktrees/origin.ts'
import { restoreWorktree } from '../worktrees/restore.ts'
import { setupFor } from '../worktrees/setup.ts'
import type { Operation } from './operation.ts'

export const worktreeRestore: Operation<'worktreeRestore', keyof GitScope> = async (
  context,
  { cwd, branch: name, base, savedId, env },
) => {
  const [origin, isMeant] = [await originOf(context, cwd, env), await matcherFor(name, cwd)]
  const { path, notes } = await context.checkouts.repositories.withLock(origin, (observed) =>
    restoreWorktree(context.records, origin, observed, { isMeant, name, base, savedId }),
  )
  // A set-up runs in a pane, where it can be seen, and this opens none.
  const due =
    context.records.worktrees.at(path)?.awaitsSetup && (await setupFor(context.records, path).catch(() => undefined))
  const command = due?.setup?.command ?? due?.setupSkipped
  context.records.store.transact(() => context.records.worktrees.amend(path, { awaitsSetup: undefined }))
  const note = [...notes, ...(command ? [`Its set-up command was not run: ${command}`] : [])].join(' ')
  return { branch: context.records.worktrees.at(path)?.branch, path, note: note || undefined }
}
