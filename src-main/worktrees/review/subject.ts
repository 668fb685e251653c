import { CallsignError } from '../../../src-shared/errors.ts'
import { expandPath } from '../../system/files.ts'
import { baseOf } from '../base.ts'
import { originOf, type GitScope } from '../origin.ts'
import type { WorktreeRecord } from '../record.ts'
import { requirePresent } from './checkout.ts'
import type { Subject } from './diff.ts'

/** The checkout that a folder is in. Its repository is followed from then on. */
export async function checkoutAt(scope: GitScope, cwd: string): Promise<WorktreeRecord> {
  await scope.environmentKnown
  const { ownership, repositories } = scope.checkouts
  const found = await ownership.find(expandPath(cwd))
  if (!found) {
    // Git says why.
    await repositories.refresh(await originOf(scope, cwd))
    throw new CallsignError('NOT_A_REPOSITORY', `${cwd} is in no checkout that git lists.`)
  }
  await repositories.follow(found)
  return requirePresent(scope.records.worktrees.at(found.path), found.path)
}

export async function subjectAt(scope: GitScope, asked: { cwd: string; uncommitted?: boolean }): Promise<Subject> {
  const checkout = await checkoutAt(scope, asked.cwd)
  return { checkout, base: baseOf(scope.records.worktrees, checkout), uncommitted: asked.uncommitted }
}
