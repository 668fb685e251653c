import type { GitScope } from '../worktrees/origin.ts'
import { checkoutAt } from '../worktrees/review/subject.ts'
import type { Operation } from './operation.ts'

export const review: Operation<'review', keyof GitScope> = async (context, { cwd, uncommitted = false, after }) => {
  const { path } = await checkoutAt(context, cwd)
  return context.checkouts.reviews.read(context.signal, path, uncommitted, after)
}
