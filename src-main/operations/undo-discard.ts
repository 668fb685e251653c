import type { GitScope } from '../worktrees/origin.ts'
import { undo } from '../worktrees/review/discard.ts'
import { checkoutAt } from '../worktrees/review/subject.ts'
import type { Operation } from './operation.ts'

export const undoDiscard: Operation<'undoDiscard', keyof GitScope> = async (context, { cwd, undoId }) => {
  const { repositories, reviews } = context.checkouts
  const checkout = await checkoutAt(context, cwd)
  await repositories.withLock(checkout, () => undo(checkout, undoId)).finally(() => reviews.noteEdit(checkout.path))
  return {}
}
