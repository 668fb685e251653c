import { CallsignError } from '../../../src-shared/errors.ts'
import { baseOf } from '../base.ts'
import { commitOf, git } from '../git.ts'
import { AUTHOR } from '../protect.ts'
import type { Observed } from '../reconcile.ts'
import type { WorktreeRecord } from '../record.ts'
import type { WorktreeRecords } from '../table.ts'
import { withList } from '../with-list.ts'
import type { Uncommitted } from './commit.ts'
import { refuseOverwriting } from './in-the-way.ts'
import { mergedTree } from './merged.ts'
import { treeOf } from './snapshot.ts'
import { checkoutOf, localBranchFor } from './target.ts'

/** A worktree whose branch can be merged. */
export interface Finishable extends WorktreeRecord {
  branch: string
  tip: string
}

export interface MergePlan {
  base: string
  /** The base's commit, and where it is checked out. */
  before: string
  checkout?: string
  /** What the base will hold. It is absent when the base has it all already. */
  tree?: string
}

export function requireFinishable({ worktrees }: WorktreeRecords, found: Observed): Finishable {
  const { path, branch, head, isMain, presence } = found
  const record = worktrees.at(path)
  if (isMain) throw new CallsignError('CANNOT_REMOVE', `${path} is the repository's main checkout, and has no base.`)
  if (presence !== 'present' || !record)
    throw new CallsignError('MISSING_FOLDER', `${path} is not there. \`callsign worktree restore\` brings it back.`)
  if (branch === undefined || head === undefined)
    throw new CallsignError('INVALID_BRANCH', `${path} is on no branch, as during a rebase. See \`git status\` there.`)
  return { ...record, branch, tip: head }
}

/** A commit that is on no branch, and stands for the one that is about to be made. */
function trialCommit({ path, tip }: Finishable, { all, merging }: Uncommitted): Promise<string> {
  const parents = [tip, merging ?? []].flat().flatMap((parent) => ['-p', parent])
  return git(path, ['commit-tree', '--no-gpg-sign', '-m', 'Trial', ...parents, all], { env: AUTHOR })
}

/** Works out a merge, with what has yet to be committed, or throws why it cannot be made. It changes nothing. */
export async function planMerge(
  { worktrees }: WorktreeRecords,
  observed: Observed[],
  task: Finishable,
  { base: given, uncommitted }: { base?: string; uncommitted?: Uncommitted },
): Promise<MergePlan> {
  const { gitDir, path, branch } = task
  const named = given ?? baseOf(worktrees, task)
  const base = await localBranchFor(gitDir, named)
  const before = base === undefined ? undefined : await commitOf(gitDir, `refs/heads/${base}`)
  if (base === undefined || before === undefined || base === branch) {
    const why = base === branch ? 'that same branch' : 'no local branch'
    const message = `The base of ${branch} is "${named}", which is ${why}. Give the branch to merge into with --base.`
    throw new CallsignError('INVALID_BRANCH', message)
  }

  const merged = await mergedTree(path, before, uncommitted ? await trialCommit(task, uncommitted) : task.tip)
  if ('conflicts' in merged) {
    const remedy = `Nothing was merged. Merge ${base} into ${branch}, resolve them there, and finish again.`
    const message = withList(`${branch} conflicts with ${base} in:`, merged.conflicts, remedy)
    throw new CallsignError('MERGE_CONFLICT', message, { files: merged.conflicts })
  }
  if (merged.tree === (await treeOf(path, before))) return { base, before }
  const checkout = await checkoutOf(gitDir, observed, base)
  if (checkout !== undefined) await refuseOverwriting(checkout, before, merged.tree)
  return { base, before, checkout, tree: merged.tree }
}
