import { branchesOf, refuseClash } from '../branches.ts'
import { commitOf, contains, git } from '../git.ts'
import type { Landed } from '../record.ts'
import { registrationsOf, type Repository } from '../repository.ts'

/** After a squash nothing else leads to the branch's own commits, and git would collect them. */
const keeperOf = ({ tip }: Landed): string => `refs/callsign/finished/${tip}`

/** Unless it has moved on since it was merged, or some worktree has it. */
export async function deleteMergedBranch(repository: Repository, landed: Landed): Promise<void> {
  const { gitDir } = repository
  const { branch, tip, after } = landed
  if ((await commitOf(gitDir, `refs/heads/${branch}`)) !== tip) return
  if ((await registrationsOf(repository)).some((found) => found.branch === branch)) return
  if (!(await contains(gitDir, after, tip))) await git(gitDir, ['update-ref', keeperOf(landed), tip])
  await git(gitDir, ['branch', '--delete', '--force', '--', branch])
}

export async function releaseCommits(gitDir: string, landed: Landed): Promise<void> {
  await git(gitDir, ['update-ref', '-d', keeperOf(landed)])
}

export async function restoreMergedBranch(gitDir: string, landed: Landed): Promise<void> {
  const { branch, tip } = landed
  if ((await commitOf(gitDir, `refs/heads/${branch}`)) === undefined) {
    await refuseClash(gitDir, branch, await branchesOf(gitDir))
    await git(gitDir, ['branch', '--no-track', '--', branch, tip])
  }
  if (await contains(gitDir, `refs/heads/${branch}`, tip)) await releaseCommits(gitDir, landed)
}
