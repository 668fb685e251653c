import { cp, mkdir, readFile, rename, rm, rmdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { requireFolder } from '../system/files.ts'
import { statIfThere } from '../system/paths.ts'
import { branchesOf, refuseClash } from './branches.ts'
import { pathFor } from './create.ts'
import { shareKeys } from './git-crypt.ts'
import { commitOf, fieldsOf, git, LIMIT_MS } from './git.ts'
import { copyIgnored } from './included.ts'
import type { Restoration } from './pending.ts'
import { reconcile, type Observed } from './reconcile.ts'
import { adminFolderOf, dropAdminFolder, requireAdminFolder, type Origin } from './repository.ts'
import {
  AS_IS,
  discardSaved,
  isMarked,
  mark,
  MARK,
  moveFolder,
  partialOf,
  readSaved,
  savedPaths,
  type Saved,
} from './saved.ts'
import { indexOf } from './status.ts'
import { relinkSubmodules } from './submodules.ts'
import type { WorktreeRecords } from './table.ts'

/** These say where a worktree is, which the new registration knows better, or that somebody is at work in it. */
const NOT_RESTORED = ['gitdir', 'commondir', 'locked', 'index.lock', MARK]

/** Why saved work cannot go back onto its branch: there it would look like an undoing of the later commits. */
async function whyDetached(gitDir: string, { branch, head }: Saved, observed: Observed[]): Promise<string | undefined> {
  const holder = observed.find((found) => found.branch === branch && found.presence !== 'gone')
  if (holder) return `"${branch}" is checked out in ${holder.path}`
  const now = await commitOf(gitDir, `refs/heads/${branch}`)
  if (now !== undefined) return now === head ? undefined : `"${branch}" has moved since`
  try {
    await refuseClash(gitDir, branch ?? '', await branchesOf(gitDir))
  } catch {
    return `"${branch}" has been deleted, and another branch is in the way of its name`
  }
  if (head !== undefined) await git(gitDir, ['branch', '--no-track', '--', branch ?? '', head])
  return undefined
}

/** The tracked files that the removal left out. The list is kept, since an attempt that is cut off leaves some half written. */
async function lackedBy(gitDir: string, { id, filesAt }: Saved, admin: string): Promise<string> {
  const { recoverable, lacked, files: usual } = savedPaths(gitDir, id)
  if (await statIfThere(lacked)) return readFile(lacked, 'utf8')
  const files = filesAt ?? usual
  const left = (await statIfThere(files))
    ? fieldsOf(await readFile(recoverable, 'utf8'))
    : (await indexOf({ gitDir: admin, workTree: gitDir }))
        .filter(({ stage, isWatched }) => stage === 0 && isWatched)
        .map(({ path }) => path)
  let names = ''
  for (const name of left) if (!(await statIfThere(join(files, name)))) names += `${name}\0`
  await writeFile(partialOf(lacked), names, { flush: true })
  await rename(partialOf(lacked), lacked)
  return names
}

/** The saved folder is made whole where it lies, and put in place by one rename, so a failure loses nothing. */
export async function bringBack(
  records: WorktreeRecords,
  origin: Origin,
  observed: Observed[],
  saved: Saved,
): Promise<{ path: string; whyDetached?: string }> {
  const { store, worktrees } = records
  const { gitDir, project, callerEnv, signal } = origin
  const paths = savedPaths(gitDir, saved.id)
  const { filesAt: files = paths.files, head = paths.ref } = saved
  if (saved.filesAt !== undefined) requireFolder(files, ' The saved files are there: is its disk mounted?')
  const why = saved.detached ? undefined : await whyDetached(gitDir, saved, observed)
  const path = await pathFor(records, origin, observed, saved.branch ?? 'detached', saved.path)

  const restoration: Restoration = { kind: 'restore', gitDir, project, path, savedId: saved.id }
  const options = { limitMs: LIMIT_MS.work, callerEnv, signal }
  store.transact(() => worktrees.begin(restoration))
  try {
    await mkdir(dirname(path), { recursive: true })
    await git(gitDir, ['worktree', 'add', '--quiet', '--no-checkout', '--detach', '--', path, head], options)
    const admin = await requireAdminFolder(gitDir, path)
    await mark(admin, saved.id)
    const skipped = NOT_RESTORED.map((name) => join(paths.admin, name))
    await cp(paths.admin, admin, { ...AS_IS, filter: (source) => !skipped.includes(source) })
    await shareKeys(gitDir, admin)
    if (why !== undefined) await git(path, ['update-ref', '--no-deref', 'HEAD', head])
    const input = await lackedBy(gitDir, saved, admin)
    await mkdir(files, { recursive: true })
    const fillIn = ['checkout-index', '--force', '--index', '-z', '--stdin']
    await git({ gitDir: admin, workTree: files }, fillIn, { ...options, input })
    await cp(join(path, '.git'), join(files, '.git'))
    await relinkSubmodules(admin, { former: saved.path, aside: files, next: path })
    await rm(join(path, '.git'))
    await rmdir(path)
    restoration.isMoving = true
    store.transact(() => worktrees.begin(restoration))
    await moveFolder(files, path)
  } catch (error) {
    await settleRestore(records, restoration).catch(() => undefined)
    throw error
  }
  await settleRestore(records, restoration)
  await reconcile(records, { gitDir, project })
  return { path, whyDetached: why }
}

/** Once the folder is in place, this is the rest of a restore. Before that it leaves the work saved, and no worktree. */
export async function settleRestore(records: WorktreeRecords, restoration: Restoration): Promise<void> {
  const { store, worktrees } = records
  const { gitDir, project, path, savedId, isMoving } = restoration
  const saved = await readSaved(gitDir, savedId)
  if (isMoving && (await statIfThere(join(path, '.git')))) {
    const { source, setup, dropped, task: former } = worktrees.at(saved?.path ?? path) ?? {}
    // In a new folder it is a task of its own, since another may have the old one.
    const task = (saved?.path ?? path) === path ? former : { base: former?.base }
    const copied = await copyIgnored({ path, project, source, dropped }).catch(() => undefined)
    const awaitsSetup = saved?.needsSetup || undefined
    const facts = { role: 'linked', branch: saved?.branch, detached: true, state: 'present' } as const
    store.transact(() => worktrees.save({ gitDir, project, path, source, setup, copied, awaitsSetup, task, ...facts }))
    return discardSaved(records, { ...restoration, filesAt: saved?.filesAt })
  }

  const admin = await adminFolderOf(gitDir, path)
  // One that the user has made there since has an index, and no mark.
  if (admin !== undefined && ((await isMarked(admin, savedId)) || !(await statIfThere(join(admin, 'index'))))) {
    await rm(join(path, '.git'), { force: true })
    await dropAdminFolder(admin)
  }
  await rm(partialOf(path), { recursive: true, force: true })
  await rmdir(path).catch(() => undefined)
  store.transact(() => worktrees.end(restoration))
}
