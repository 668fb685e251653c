import { readFile, rm, rmdir } from 'node:fs/promises'
import { join } from 'node:path'
import { namesIn } from '../system/files.ts'
import { isWithin, statIfThere } from '../system/paths.ts'
import { shareKeys } from './git-crypt.ts'
import { commitOf, git, LIMIT_MS, runGit } from './git.ts'
import { copyIgnored } from './included.ts'
import { lossesIn } from './losses.ts'
import type { Creation } from './pending.ts'
import { adminFolderOf, registrationsOf } from './repository.ts'
import type { WorktreeRecords } from './table.ts'

/** Whether git was cut off before it had written this file, or all of it. */
async function isCutShort(path: string, name: string): Promise<boolean> {
  if (!(await statIfThere(join(path, name)))) return true
  const whole = await git(path, ['cat-file', 'blob', `HEAD:${name}`]).catch(() => '')
  return whole.startsWith(await readFile(join(path, name), 'utf8').catch(() => '\0'))
}

/** Whether anything but git's checkout is in it. If so, that checkout is finished, for whoever has worked there. */
async function isInUse({ project, path }: Creation, admin: string): Promise<boolean> {
  const names = await namesIn(path)
  if (!names.includes('.git')) return names.length > 0
  // Git writes the index last.
  if (await statIfThere(join(admin, 'index'))) return (await lossesIn(admin, path, { project })).losses.length > 0
  if (names.length === 1) return false

  await rm(join(admin, 'index.lock'), { force: true })
  await git(path, ['read-tree', 'HEAD'])
  let isUsed = false
  for (const { kind, what } of (await lossesIn(admin, path, { project })).losses) {
    isUsed ||= kind !== 'changed' || !(await isCutShort(path, what))
  }
  // Without --force it writes only the files that are missing.
  if (isUsed) await runGit(path, ['checkout-index', '--all', '--quiet'], { limitMs: LIMIT_MS.work })
  else await rm(join(admin, 'index'))
  return isUsed
}

/** What is left of a create once git has done its part. */
export async function keepCreation({ store, worktrees }: WorktreeRecords, creation: Creation): Promise<void> {
  const copied = await copyIgnored(creation)
  const facts = { role: 'linked', detached: false, state: 'present', awaitsSetup: true } as const
  store.transact(() => {
    worktrees.end(creation)
    worktrees.save({ ...creation, ...facts, copied, dropped: undefined })
  })
}

/** Takes back what a create made, and nothing else. Returns false if the worktree had to stay. */
export async function undoCreation(records: WorktreeRecords, creation: Creation): Promise<boolean> {
  const { store, worktrees } = records
  const { gitDir, path, branch, newBranchAt, newParent } = creation
  const others = (await registrationsOf(creation)).filter((found) => found.path !== path)
  const admin = await adminFolderOf(gitDir, path)
  if (admin !== undefined) await shareKeys(gitDir, admin)
  const holdsAnother = others.some((found) => isWithin(found.path, path))
  const stays = holdsAnother || (admin !== undefined && (await isInUse(creation, admin)))

  if (stays) {
    await runGit(gitDir, ['worktree', 'unlock', '--', path])
    // A file that cannot be copied may be why the create failed.
    await keepCreation(records, creation).catch(() => undefined)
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
