import type { GitScope } from '../worktrees/origin.ts'
import { discard } from '../worktrees/review/discard.ts'
import { subjectAt } from '../worktrees/review/subject.ts'
import type { Operation } from './operation.ts'

export const discardFile: Operation<'discardFile', keyof GitScope> = async (context, input) => {
  const { repositories, reviews } = context.checkouts
  const subject = await subjectAt(context, input)
  const discarding = repositories.withLock(subject.checkout, () => discard(subject, input, input.version))
  return { undoId: await discarding.finally(() => reviews.noteEdit(subject.checkout.path)) }
}
