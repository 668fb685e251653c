import type { InputOf } from '../../src-shared/contract/operations.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import type { GitScope } from '../worktrees/origin.ts'
import { byPath, changedFilesIn, describeFile } from '../worktrees/review/changed-files.ts'
import { withDiff } from '../worktrees/review/diff.ts'
import { withSecondLook } from '../worktrees/review/listing.ts'
import { wholePatchOf } from '../worktrees/review/patch.ts'
import { checkoutAt, subjectAt } from '../worktrees/review/subject.ts'
import type { Needs, Operation } from './operation.ts'

export const changes: Operation<'changes', 'targets' | keyof GitScope> = async (context, input) => {
  const cwd = await folderOf(context, input)
  // A script may have switched branches a moment ago.
  await context.checkouts.repositories.refresh(await checkoutAt(context, cwd))
  const subject = await subjectAt(context, { ...input, cwd })
  return withSecondLook(() =>
    withDiff(subject, [], async (diff) => {
      const files = await changedFilesIn(diff)
      return {
        base: subject.base,
        commits: diff.commits,
        files: files.toSorted(byPath).map(describeFile),
        omitted: diff.omitted || undefined,
        patch: input.patch ? await wholePatchOf(subject, diff, files) : undefined,
      }
    }),
  )
}

async function folderOf({ targets }: Needs<'targets'>, { target, cwd }: InputOf<'changes'>): Promise<string> {
  if (target !== undefined && cwd !== undefined)
    throw new CallsignError('INVALID_INPUT', 'Give a target or `cwd`, not both.')
  if (cwd !== undefined) return cwd
  const found = await targets.any(target ?? '.')
  const folder = 'pane' in found ? found.pane.cwd : found.closed.directory
  if (folder) return folder
  throw new CallsignError('NOT_FOUND', `The folder of "${target}" is not known, since its agent has not saved it.`)
}
