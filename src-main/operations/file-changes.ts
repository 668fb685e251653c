import type { GitScope } from '../worktrees/origin.ts'
import { changesOfFile } from '../worktrees/review/file-changes.ts'
import { withSecondLook } from '../worktrees/review/listing.ts'
import { subjectAt } from '../worktrees/review/subject.ts'
import type { Operation } from './operation.ts'

export const fileChanges: Operation<'fileChanges', keyof GitScope> = async (context, input) => {
  const subject = await subjectAt(context, input)
  const reader = context.checkouts.reviews.fileReader(subject.checkout.path, input.uncommitted ?? false)
  return reader?.read(input) ?? withSecondLook(() => changesOfFile(subject, input))
}
