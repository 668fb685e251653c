import { readdir, rm, rmdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Records } from '../workspace/records.ts'
import { commitOf, git, LIMIT_MS, runGit } from './git.ts'
import { lossesIn } from './losses.ts'
import { isWithin, statIfThere } from './paths.ts'
import { adminFolderOf, registrationsOf } from './repository.ts'
import type { Creation } from './table.ts'

/** Whether someone has worked in what a dead core left. If they have, its checkout is finished for them. */
async function isInUse({ gitDir, project, path }: Creation, admin: string): Promise<boolean> {
  if (!(await statIfThere(join(path, '.git')))) return (await readdir(path).catch(() => [])).length > 0
  // Git writes the index last, so without one the checkout was cut short, and a missing or short file is its doing.
  const isWhole = (await statIfThere(join(admin, 'index'))) !== undefined
  if (!isWhole) {
    if ((await readdir(path)).length === 1) return false
    await rm(join(admin, 'index.lock'), { force: true })
    await git(path, ['read-tree', 'HEAD'])
  }
  const { losses } = await lossesIn({ gitDir, project, path }, admin)
  const isUsed = losses.some(({ kind }) => isWhole || kind !== 'changed')
  // Without --force it writes only the files that are missing.
  if (isUsed && !isWhole) await runGit(path, ['checkout-index', '--all', '--quiet'], { limitMs: LIMIT_MS.work })
  if (!isUsed && !isWhole) await rm(join(admin, 'index'))
  return isUsed
}

/**
 * Takes back what a create made, and nothing else. Returns false if the worktree had to stay.
 * `wasLeft` means that time has passed, in which people may have used it.
 */
export async function undoCreation(
  { store, worktrees }: Records,
  creation: Creation,
  wasLeft: boolean,
): Promise<boolean> {
  const { gitDir, path, branch, newBranchAt, newParent } = creation
  const others = (await registrationsOf(creation)).filter((found) => found.path !== path)
  const admin = await adminFolderOf(gitDir, path)
  const holdsAnother = others.some((found) => isWithin(found.path, path))
  const stays = holdsAnother || (wasLeft && admin !== undefined && (await isInUse(creation, admin)))

  if (stays) {
    await runGit(gitDir, ['worktree', 'unlock', '--', path])
  } else {
    if (admin !== undefined) {
      await rm(path, { recursive: true, force: true })
      await git(gitDir, ['worktree', 'remove', '--force', '--force', '--', path])
    }
    for (const folder of [path, newParent]) if (folder) await rmdir(folder).catch(() => undefined)
    const isUntouched = newBranchAt !== undefined && (await commitOf(gitDir, `refs/heads/${branch}`)) === newBranchAt
    if (isUntouched && branch && !others.some((found) => found.branch === branch)) {
      await git(gitDir, ['branch', '--delete', '--force', '--', branch])
    }
  }
  store.transact(() => worktrees.end(creation))
  return !stays
}
