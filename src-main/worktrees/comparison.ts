import { CallsignError } from '../../src-shared/errors.ts'
import { newId } from '../system/ids.ts'
import { nameOfBase } from './base.ts'
import { refuseTakenName, requireBranchName } from './branch-names.ts'
import { branchesOf, refuseClash, startOf } from './branches.ts'
import { openWorktree } from './create.ts'
import { reconcile, type Observed } from './reconcile.ts'
import type { WorktreeRecord } from './record.ts'
import type { Origin } from './repository.ts'
import type { WorktreeRecords, WorktreeTable } from './table.ts'
import { undoCreation } from './undo.ts'

/** The other worktrees of its comparison that are still there. */
export function rivalsOf(worktrees: WorktreeTable, { gitDir, path, task }: WorktreeRecord): WorktreeRecord[] {
  if (task?.comparison === undefined) return []
  return worktrees
    .of(gitDir)
    .filter((other) => other.task?.comparison === task.comparison && other.path !== path && other.state === 'present')
}

/** A comparison is over once one worktree is left. */
export function openComparisonOf(worktrees: WorktreeTable, record: WorktreeRecord): string | undefined {
  return rivalsOf(worktrees, record).length > 0 ? record.task?.comparison : undefined
}

async function requireNewBranches({ gitDir }: Origin, wanted: string[]): Promise<void> {
  const branches = await branchesOf(gitDir)
  for (const branch of wanted) {
    await requireBranchName(gitDir, branch)
    if (branches.includes(branch)) {
      const message = `The branch "${branch}" exists already, and each agent needs a new one. Choose another name.`
      throw new CallsignError('BRANCH_CLASH', message)
    }
    await refuseTakenName(gitDir, branch)
    await refuseClash(gitDir, branch, branches)
  }
}

/** One that something has been written to stays, as after any create that failed. */
async function takeBack(records: WorktreeRecords, origin: Origin, paths: string[]): Promise<void> {
  const { store, worktrees } = records
  const gone: string[] = []
  for (const record of paths.flatMap((path) => worktrees.at(path) ?? [])) {
    if (await undoCreation(records, { ...record, newBranchAt: record.task?.beganAt })) gone.push(record.path)
  }
  await reconcile(records, origin)
  store.transact(() => gone.forEach((path) => worktrees.amend(path, { isForgotten: true })))
}

/** Makes a new branch and worktree for each name, all at one commit, or else none. Call it in the repository's turn. */
export async function openSiblings(
  records: WorktreeRecords,
  origin: Origin,
  observed: Observed[],
  { branches, base = 'HEAD', setup }: { branches: string[]; base?: string; setup?: string },
): Promise<{ path: string; warning?: string }[]> {
  const here = origin.checkout ?? origin.gitDir
  await requireNewBranches(origin, branches)
  // The base may move while they are made.
  const { commit } = await startOf(here, '', base)
  const task = { base: await nameOfBase(here, base), comparison: newId('c') }
  const made: { path: string; warning?: string }[] = []
  try {
    for (const branch of branches) {
      const sibling = await openWorktree(records, origin, observed, { branch, base: commit, setup })
      made.push(sibling)
      records.store.transact(() => records.worktrees.amendTask(sibling.path, task))
    }
  } catch (error) {
    const paths = made.map(({ path }) => path)
    await takeBack(records, origin, paths).catch(() => undefined)
    throw error
  }
  return made
}
