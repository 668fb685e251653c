import { cp, mkdir, readdir, readFile, rename, rm, rmdir, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { CallsignError, messageOf, systemCodeOf } from '../../src-shared/errors.ts'
import { LOSS_LABELS, type Loss, type Removal } from '../../src-shared/worktrees.ts'
import { fileTime } from '../store/backups.ts'
import type { Records } from '../workspace/records.ts'
import { git } from './git.ts'
import { lossesIn, type Findings } from './losses.ts'
import { statIfThere } from './paths.ts'
import { CONTAINER_SUFFIX } from './placement.ts'
import { protectObjects } from './protect.ts'
import { reconcile, type Observed } from './reconcile.ts'
import { adminFolderOf, type Repository } from './repository.ts'
import { AS_IS, discardSaved, noteLeaving, savedBeforeCrash, savedPaths, type About } from './saved.ts'

const AT_ONCE = 64
const LISTED_LOSSES = 40

export const isFolderName = (name: string): boolean => name.endsWith('/')

export interface Assessment extends Findings {
  admin: string
}

/** Whatever lies at the path of a worktree that has gone is a stranger's, and is neither judged nor touched. */
export async function assess(
  { worktrees }: Records,
  { gitDir, project }: Repository,
  found: Observed,
): Promise<Assessment> {
  const { path, presence } = found
  const admin = await adminFolderOf(gitDir, path)
  if (admin === undefined)
    throw new CallsignError('GIT_FAILED', `Git has no record of ${path}. Run \`git worktree repair\`.`)
  if (presence === 'present' && !(await statIfThere(path))?.isDirectory()) {
    throw new CallsignError(
      'CANNOT_REMOVE',
      `${path} is a link. Run \`git worktree repair\` in the folder that it points to.`,
    )
  }
  const originals = { project, copied: worktrees.at(path)?.copied }
  return { admin, ...(await lossesIn(admin, presence === 'present' ? path : undefined, originals)) }
}

/** By one rename. Returns where the files are, if they had to stay on their own disk. */
async function moveAside(gitDir: string, id: string, about: About): Promise<string | undefined> {
  const saved = savedPaths(gitDir, id)
  try {
    await rename(about.path, saved.files)
    return undefined
  } catch (error) {
    if (['EPERM', 'EBUSY'].includes(systemCodeOf(error) ?? '')) {
      throw new CallsignError(
        'CANNOT_REMOVE',
        `${about.path} cannot be moved, and another program may have it open. ${messageOf(error)}`,
      )
    }
    if (systemCodeOf(error) !== 'EXDEV') throw error
  }
  const filesAt = join(dirname(about.path), `.callsign-removed-${id}`)
  await writeFile(saved.about, JSON.stringify({ ...about, filesAt }), { flush: true })
  await rename(about.path, filesAt)
  return filesAt
}

/** When there is work to save, only a large folder is left out. Otherwise no ignored file is anybody's work. */
export function discardedOf({ ignored, losses }: Findings): string[] {
  return ignored.filter(({ isLarge }) => isLarge || losses.length === 0).map(({ name }) => name)
}

/** Deletes what is named, unless it has been written since it was judged. */
async function prune(folder: string, names: string[], judgedAt: number): Promise<void> {
  const pruneOne = async (name: string): Promise<void> => {
    const path = join(folder, name.replace(/\/$/, ''))
    const stats = await statIfThere(path)
    if (stats && stats.mtimeMs <= judgedAt) await rm(path, { recursive: isFolderName(name), force: true })
  }
  for (let start = 0; start < names.length; start += AT_ONCE)
    await Promise.all(names.slice(start, start + AT_ONCE).map(pruneOne))
}

async function holdsFiles(folder: string): Promise<boolean> {
  const entries = await readdir(folder, { withFileTypes: true })
  for (const entry of entries) if (!entry.isDirectory() || (await holdsFiles(join(folder, entry.name)))) return true
  return false
}

/**
 * Removes a worktree by moving it aside, and then deleting from it only what is proven to be safe. So a file that was
 * written at the last moment, or that git does not report, is saved too. Call it in the repository's turn.
 */
export async function retire(
  records: Records,
  repository: Repository,
  found: Observed,
  force: boolean,
): Promise<Removal> {
  const { gitDir, project } = repository
  const { path, head } = found
  const branch = found.branch ?? records.worktrees.at(path)?.branch
  const id = fileTime(Date.now())
  const saved = savedPaths(gitDir, id)
  const hasFiles = found.presence === 'present'

  // Saved again, it would be saved without its files, and hide the save that has them.
  const admin = hasFiles ? undefined : await adminFolderOf(gitDir, path)
  const earlier = admin === undefined ? undefined : await savedBeforeCrash(gitDir, admin)
  if (admin !== undefined && earlier) {
    await rm(admin, { recursive: true })
    await reconcile(records, { gitDir, project }).catch(() => undefined)
    return {
      branch,
      path,
      losses: [],
      discarded: [],
      savedIn: savedPaths(gitDir, earlier.id).folder,
      savedId: earlier.id,
    }
  }

  await mkdir(dirname(saved.folder), { recursive: true, mode: 0o700 })
  await mkdir(saved.folder)
  const judgedAt = (await stat(saved.folder)).mtimeMs
  let findings: Assessment
  let filesAt: string | undefined
  try {
    findings = await assess(records, repository, found)
    if (!force && findings.losses.length > 0) throw wouldLose(found, branch, findings.losses)
    await cp(findings.admin, saved.admin, AS_IS)
    await protectObjects(gitDir, id, findings, head)
    const about: About = { path, branch, detached: found.branch === undefined, head, savedAt: new Date().toISOString() }
    await writeFile(saved.recoverable, findings.recoverable.join('\0'), { flush: true })
    await writeFile(saved.about, JSON.stringify(about), { flush: true })
    await noteLeaving(findings.admin, id)
    if (hasFiles) filesAt = await moveAside(gitDir, id, about)
  } catch (error) {
    await discardSaved(gitDir, id)
    throw error
  }

  // A program that still runs there may have made the folder again, and git would delete it.
  if (await statIfThere(path)) await rm(findings.admin, { recursive: true })
  else await git(gitDir, ['worktree', 'remove', '--force', '--force', '--', path])
  // The folder may only have been moved by hand. With this name taken, it cannot come to share a new worktree's index.
  if (!hasFiles) await mkdir(findings.admin, { recursive: true })
  const { losses, recoverable, submodules } = findings
  const discarded = discardedOf(findings)
  const files = filesAt ?? saved.files
  await prune(files, ['.git', ...recoverable, ...discarded, ...(losses.length > 0 ? [] : submodules)], judgedAt)
  const isNeeded = losses.length > 0 || (hasFiles && (await holdsFiles(files)))
  if (!isNeeded) await discardSaved(gitDir, id, filesAt)
  await removeContainerIfEmpty(dirname(path))
  await reconcile(records, { gitDir, project }).catch(() => undefined)
  return {
    branch,
    path,
    losses,
    discarded: discarded.filter(isFolderName),
    savedIn: isNeeded ? saved.folder : undefined,
    savedId: isNeeded ? id : undefined,
  }
}

export function wouldLose({ path }: Observed, branch: string | undefined, losses: Loss[]): CallsignError {
  const lines = losses.slice(0, LISTED_LOSSES).map(({ kind, what }) => `  ${LOSS_LABELS[kind]}: ${what}`)
  if (losses.length > lines.length) lines.push(`  and ${losses.length - lines.length} more`)
  const except = losses.some(({ kind }) => kind === 'large') ? ', except the large folders,' : ''
  const remedy = `Nothing was removed. --force saves all this first${except} and \`callsign worktree restore\` brings it back.`
  const message = [`Removing the worktree ${branch ?? path} would lose:`, ...lines, remedy].join('\n')
  return new CallsignError('WOULD_LOSE_WORK', message, { losses })
}

async function removeContainerIfEmpty(folder: string): Promise<void> {
  const names = folder.endsWith(CONTAINER_SUFFIX) ? await readdir(folder).catch(() => []) : []
  if (names.join() !== '.gitignore' || (await readFile(join(folder, '.gitignore'), 'utf8')) !== '*\n') return
  await rm(join(folder, '.gitignore'))
  await rmdir(folder).catch(() => undefined)
}
