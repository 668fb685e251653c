import type { GitScope } from '../worktrees/origin.ts'
import { checkoutAt } from '../worktrees/review/subject.ts'
import type { Operation } from './operation.ts'

export const deleteComment: Operation<'deleteComment', keyof GitScope> = async (context, { cwd, id }) => {
  const { store, reviewNotes } = context.records
  const { path: root } = await checkoutAt(context, cwd)
  store.transact(() => reviewNotes.deleteComment(root, id))
  return {}
}
