import { randomUUID } from 'node:crypto'
import { CallsignError } from '../../src-shared/errors.ts'
import type { GitScope } from '../worktrees/origin.ts'
import { requireInside } from '../worktrees/review/checkout.ts'
import { checkoutAt } from '../worktrees/review/subject.ts'
import type { Operation } from './operation.ts'

/** One that was sent or deleted while it was being edited is saved anew, so that the new words are not lost. */
export const saveComment: Operation<'saveComment', keyof GitScope> = async (
  context,
  { cwd, id = randomUUID(), ...comment },
) => {
  requireInside(comment.path)
  if (comment.lastLine < comment.firstLine)
    throw new CallsignError('INVALID_INPUT', '`lastLine` is before `firstLine`.')
  if (comment.text.trim() === '') throw new CallsignError('INVALID_INPUT', 'A comment needs some text.')
  const { store, reviewNotes } = context.records
  const { path: root } = await checkoutAt(context, cwd)
  store.transact(() => reviewNotes.saveComment(root, { id, ...comment }))
  return { id }
}
