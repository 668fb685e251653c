import { CallsignError } from '../../src-shared/errors.ts'
import { refuseTakenName, requireBranchName } from './branch-names.ts'
import { branchesOf, refuseClash } from './branches.ts'
import { reconcile } from './reconcile.ts'
import type { Origin } from './repository.ts'
import type { WorktreeRecords } from './table.ts'
import { undoCreation } from './undo.ts'

/* For worktrees that must be new, and that go again if what they were made for fails. */

/** `who` needs them, as in "each agent". */
export async function requireNewBranches({ gitDir }: Origin, wanted: string[], who: string): Promise<void> {
  const branches = await branchesOf(gitDir)
  for (const branch of wanted) {
    await requireBranchName(gitDir, branch)
    if (branches.includes(branch)) {
      const message = `The branch "${branch}" exists already, and ${who} needs a new one. Choose another name.`
      throw new CallsignError('BRANCH_CLASH', message)
    }
    await refuseTakenName(gitDir, branch)
    await refuseClash(gitDir, branch, branches)
  }
}

/** One that something has been written to stays, as after any create that failed. */
export async function takeBack(records: WorktreeRecords, origin: Origin, paths: string[]): Promise<void> {
  const { store, worktrees } = records
  const gone: string[] = []
  for (const record of paths.flatMap((path) => worktrees.at(path) ?? [])) {
    if (await undoCreation(records, { ...record, newBranchAt: record.task?.beganAt })) gone.push(record.path)
  }
  await reconcile(records, origin)
  store.transact(() => gone.forEach((path) => worktrees.amend(path, { isForgotten: true })))
}
