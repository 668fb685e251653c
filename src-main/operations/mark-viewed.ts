import type { GitScope } from '../worktrees/origin.ts'
import { requireInside } from '../worktrees/review/checkout.ts'
import { checkoutAt } from '../worktrees/review/subject.ts'
import type { Operation } from './operation.ts'

export const markViewed: Operation<'markViewed', keyof GitScope> = async (
  context,
  { cwd, uncommitted = false, path, version },
) => {
  const { store, reviewNotes } = context.records
  const { path: root } = await checkoutAt(context, cwd)
  store.transact(() => reviewNotes.setViewed(root, uncommitted, requireInside(path), version))
  return {}
}
