import { cp, mkdir, readFile, rm, rmdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { CallsignError } from '../../src-shared/errors.ts'
import { requireFolder } from '../files.ts'
import type { Records } from '../workspace/records.ts'
import { branchesOf, refuseClash } from './branches.ts'
import { openWorktree, pathFor, type Origin } from './create.ts'
import { commitOf, fieldsOf, git, LIMIT_MS } from './git.ts'
import { statIfThere } from './paths.ts'
import { reconcile, type Observed } from './reconcile.ts'
import { retire } from './remove.ts'
import { adminFolderOf } from './repository.ts'
import { AS_IS, discardSaved, moveFolder, savedIn, savedPaths, type Saved } from './saved.ts'
import { indexOf } from './status.ts'
import { relinkSubmodules } from './submodules.ts'

export interface Restored {
  path: string
  /** How it differs from what was removed. */
  note?: string
}

/** These say where a worktree is, which the new registration knows better, or that a git is at work in it. */
const NOT_RESTORED = ['gitdir', 'commondir', 'locked', 'index.lock']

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

/** Writes again the tracked files that the removal left out, while the folder is still aside. */
async function fillIn(gitDir: string, { id, filesAt }: Saved, admin: string): Promise<void> {
  const { recoverable, files: usual } = savedPaths(gitDir, id)
  const files = filesAt ?? usual
  const place = { gitDir: admin, workTree: files }
  const hadFiles = (await statIfThere(files)) !== undefined
  await mkdir(files, { recursive: true })
  const left = hadFiles
    ? fieldsOf(await readFile(recoverable, 'utf8'))
    : (await indexOf(place)).filter(({ stage, isWatched }) => stage === 0 && isWatched).map(({ path }) => path)
  const missing: string[] = []
  for (const name of left) if (!(await statIfThere(join(files, name)))) missing.push(`${name}\0`)
  await git(place, ['checkout-index', '--index', '-z', '--stdin'], { input: missing.join(''), limitMs: LIMIT_MS.work })
}

/** The saved folder stays whole until the one rename that puts it in place, so a failure loses nothing. */
async function bringBack(records: Records, origin: Origin, observed: Observed[], saved: Saved): Promise<Restored> {
  const { gitDir, project } = origin
  const paths = savedPaths(gitDir, saved.id)
  const { filesAt: files = paths.files } = saved
  if (saved.filesAt !== undefined) requireFolder(files, ' The saved files are there: is its disk mounted?')
  const why = saved.detached ? undefined : await whyDetached(gitDir, saved, observed)
  const path = await pathFor(records, origin, observed, saved.branch ?? 'detached', saved.path)
  await mkdir(dirname(path), { recursive: true })
  await git(gitDir, ['worktree', 'add', '--quiet', '--no-checkout', '--detach', '--', path, saved.head ?? paths.ref])
  try {
    const admin = (await adminFolderOf(gitDir, path)) ?? ''
    const skipped = NOT_RESTORED.map((name) => join(paths.admin, name))
    await cp(paths.admin, admin, { ...AS_IS, filter: (source) => !skipped.includes(source) })
    if (why !== undefined) await git(path, ['update-ref', '--no-deref', 'HEAD', saved.head ?? paths.ref])
    await fillIn(gitDir, saved, admin)
    await cp(join(path, '.git'), join(files, '.git'))
    await relinkSubmodules(admin, { former: saved.path, aside: files, next: path })
    await rm(join(path, '.git'))
    await rmdir(path)
    await moveFolder(files, path)
  } catch (error) {
    await rm(join(path, '.git'), { force: true })
    await rmdir(path).catch(() => undefined)
    await git(gitDir, ['worktree', 'remove', '--force', '--', path]).catch(() => undefined)
    throw error
  }
  await discardSaved(gitDir, saved.id)
  const record = {
    gitDir,
    project,
    path,
    role: 'linked',
    branch: saved.branch,
    detached: true,
    state: 'present',
  } as const
  records.store.transact(() => records.worktrees.save(record))
  await reconcile(records, { gitDir, project })
  const notes = [
    why && `It is on a detached HEAD, at the commit that it had, because ${why}.`,
    path !== saved.path && `${saved.path} is in use, so it is in a new folder.`,
  ]
  return { path, note: notes.filter(Boolean).join(' ') || undefined }
}

/** Brings back what was saved last for this branch or path, or else makes its worktree again from the branch. */
export async function restoreWorktree(
  records: Records,
  origin: Origin,
  registered: Observed[],
  wanted: {
    isMeant: (worktree: { path: string; branch?: string }) => boolean
    name: string
    base?: string
    savedId?: string | null
  },
): Promise<Restored> {
  const { isMeant, name, base, savedId } = wanted
  // Git may still have staged files or commits of a folder that was deleted, and they come back with it.
  const stale = registered.filter(
    (found) => found.presence === 'gone' && isMeant({ ...found, ...records.worktrees.at(found.path) }),
  )
  for (const found of stale) await retire(records, origin, found, true)
  const observed = registered.filter((found) => !stale.includes(found))
  const saved = (await savedIn(origin.gitDir)).findLast((other) =>
    savedId === undefined ? isMeant(other) : other.id === savedId,
  )
  if (saved) return bringBack(records, origin, observed, saved)

  const known = records.worktrees.of(origin.gitDir).filter(isMeant)
  const gone = known.findLast(({ state }) => state === 'gone')
  const branch = (gone ?? known[0])?.branch
  const open = observed.find(
    (found) => found.presence === 'present' && (isMeant(found) || (branch && found.branch === branch)),
  )
  if (open)
    throw new CallsignError(
      'ALREADY_OPEN',
      `"${open.branch ?? name}" is checked out in ${open.path}, and nothing of it is saved.`,
    )
  if (branch === undefined) {
    throw new CallsignError(
      'NOT_FOUND',
      `No worktree "${name}" with a branch has been removed. See \`callsign worktree list\`.`,
    )
  }
  if (base === undefined && (await commitOf(origin.gitDir, `refs/heads/${branch}`)) === undefined) {
    const message = `The branch "${branch}" has been deleted too. \`callsign worktree restore ${branch} --base HEAD\` starts it anew.`
    throw new CallsignError('INVALID_BRANCH', message)
  }
  const { path } = await openWorktree(records, origin, observed, { branch, base, formerPath: gone?.path })
  return { path, note: gone && path !== gone.path ? `${gone.path} is in use, so it is in a new folder.` : undefined }
}
