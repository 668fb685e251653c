import { createHash } from 'node:crypto'
import { cp, mkdir, readdir, readFile, readlink, rename, rm, rmdir, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { CallsignError, messageOf, systemCodeOf } from '../../src-shared/errors.ts'
import { LOSS_LABELS, type Loss, type Removal } from '../../src-shared/worktrees.ts'
import { fileTime } from '../store/backups.ts'
import { requireFolder } from '../system/files.ts'
import { statIfThere } from '../system/paths.ts'
import { shareKeys } from './git-crypt.ts'
import { fieldsOf, git } from './git.ts'
import type { Ignored } from './ignored.ts'
import { lossesIn, type Findings } from './losses.ts'
import type { Retirement } from './pending.ts'
import { CONTAINER_SUFFIX } from './placement.ts'
import { protectObjects } from './protect.ts'
import { reconcile, type Observed } from './reconcile.ts'
import type { WorktreeRecord } from './record.ts'
import { dropAdminFolder, requireAdminFolder, type Repository } from './repository.ts'
import { AS_IS, discardSaved, isMarked, mark, readSaved, savedPaths, type About } from './saved.ts'
import type { WorktreeRecords } from './table.ts'
import { withList } from './with-list.ts'

const AT_ONCE = 64

const isFolderName = (name: string): boolean => name.endsWith('/')

export interface Assessment extends Findings {
  admin: string
}

/** Whatever lies at the path of a worktree that has gone is a stranger's, and is neither judged nor touched. */
export async function assess(
  { worktrees }: WorktreeRecords,
  { gitDir, project }: Repository,
  found: Observed,
): Promise<Assessment> {
  const { path, presence } = found
  const admin = await requireAdminFolder(gitDir, path)
  if (presence === 'present' && !(await statIfThere(path))?.isDirectory()) {
    throw new CallsignError(
      'CANNOT_REMOVE',
      `${path} is a link. Run \`git worktree repair\` in the folder that it points to.`,
    )
  }
  await shareKeys(gitDir, admin)
  const originals = { project, copied: worktrees.at(path)?.copied }
  return { admin, ...(await lossesIn(admin, presence === 'present' ? path : undefined, originals)) }
}

/** By one rename, so the files of a worktree on another disk stay on that disk. */
async function moveAside(gitDir: string, id: string, about: About): Promise<void> {
  const saved = savedPaths(gitDir, id)
  try {
    return await rename(about.path, saved.files)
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
}

/** Only what a tool or a copy can bring again. Beside work that is saved anyway, the small ones are saved too. */
function needlessIn({ ignored, losses }: Findings): Ignored[] {
  return ignored.filter(({ isWork, isLarge }) => !isWork && (isLarge || losses.length === 0))
}

/** The folders that are deleted and not saved. */
export function discardedOf(findings: Findings): string[] {
  return needlessIn(findings)
    .map(({ name }) => name)
    .filter(isFolderName)
}

/** Stands for all that a person is shown before they agree. */
export function listingOf(findings: Findings, paneIds: string[]): string {
  return createHash('sha256')
    .update(JSON.stringify([findings.losses, discardedOf(findings), paneIds]))
    .digest('hex')
}

async function droppedFrom(path: string, needless: Ignored[]): Promise<WorktreeRecord['dropped']> {
  const dropped: [string, string | null][] = []
  for (const name of needless.flatMap(({ copies = [] }) => copies)) {
    dropped.push([name, await readlink(join(path, name)).catch(() => null)])
  }
  return Object.fromEntries(dropped)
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
 * written at the last moment, or that git does not report, is saved too. `mayDiscard` limits the folders that are
 * deleted to those that the user was shown. Call it in the repository's turn.
 */
export async function retire(
  records: WorktreeRecords,
  { gitDir, project }: Repository,
  found: Observed,
  { force, mayDiscard }: { force: boolean; mayDiscard?: string[] },
): Promise<Removal> {
  const { store, worktrees } = records
  const { path, head } = found
  const branch = found.branch ?? worktrees.at(path)?.branch
  const id = fileTime(Date.now())
  const saved = savedPaths(gitDir, id)
  const hasFiles = found.presence === 'present'

  const retirement: Retirement = { kind: 'remove', gitDir, project, path, savedId: id }
  store.transact(() => worktrees.begin(retirement))
  let findings: Assessment
  try {
    await mkdir(dirname(saved.folder), { recursive: true, mode: 0o700 })
    await mkdir(saved.folder)
    const judgedAt = (await stat(saved.folder)).mtimeMs
    findings = await assess(records, retirement, found)
    const { admin, losses, submodules } = findings
    if (!force && losses.length > 0) throw wouldLose(found, branch, losses)
    if (mayDiscard)
      findings.ignored = findings.ignored.filter(({ name }) => !isFolderName(name) || mayDiscard.includes(name))
    const needless = needlessIn(findings)

    await cp(admin, saved.admin, AS_IS)
    await protectObjects(gitDir, id, findings, head)
    const needsSetup = !hasFiles || needless.some(({ isMade }) => isMade)
    const about: About = {
      path,
      branch,
      detached: found.branch === undefined,
      head,
      savedAt: new Date().toISOString(),
      needsSetup,
    }
    await writeFile(saved.recoverable, findings.recoverable.join('\0'), { flush: true })
    await writeFile(saved.about, JSON.stringify(about), { flush: true })
    await mark(admin, id)
    const hasLosses = losses.length > 0
    // A folder of copies goes file by file, so that one which is written into it meanwhile is kept.
    const names = [...needless.flatMap(({ name, copies }) => copies ?? name), ...(hasLosses ? [] : submodules)]
    const verdict = {
      admin,
      hasFiles,
      hasLosses,
      needless: names,
      judgedAt,
      dropped: await droppedFrom(path, needless),
    }
    store.transact(() => worktrees.begin({ ...retirement, verdict }))
    if (hasFiles) await moveAside(gitDir, id, about)
    retirement.verdict = verdict
  } catch (error) {
    await discardSaved(records, retirement).catch(() => undefined)
    throw error
  }

  const isSaved = await settleRemoval(records, retirement)
  await reconcile(records, { gitDir, project }).catch(() => undefined)
  const where = isSaved ? { savedIn: saved.folder, savedId: id } : {}
  return { branch, path, losses: findings.losses, discarded: discardedOf(findings), ...where }
}

/** Once the folder is aside, this is the rest of a removal. Before that it takes it back. Returns whether work is saved. */
export async function settleRemoval(records: WorktreeRecords, retirement: Retirement): Promise<boolean> {
  const { store, worktrees } = records
  const { gitDir, path, savedId, verdict } = retirement
  const saved = savedPaths(gitDir, savedId)
  const { filesAt } = (await readSaved(gitDir, savedId)) ?? {}
  const files = filesAt ?? saved.files
  if (!verdict || (verdict.hasFiles && !(await statIfThere(files)))) {
    // With neither folder in sight, their disk may not be mounted.
    if (filesAt !== undefined) requireFolder(path, '')
    await discardSaved(records, retirement)
    return false
  }

  const { admin, hasFiles, hasLosses, needless, judgedAt, dropped } = verdict
  if (await isMarked(admin, savedId)) {
    // A program that still runs there may have made the folder again, and git would delete it.
    if (await statIfThere(path)) await dropAdminFolder(admin)
    else await git(gitDir, ['worktree', 'remove', '--force', '--force', '--', path])
  }
  // The folder may only have been moved by hand. With this name taken, it cannot come to share a new worktree's index.
  if (!hasFiles) await mkdir(admin, { recursive: true })
  store.transact(() => worktrees.amend(path, { dropped, awaitsSetup: undefined }))
  await prune(files, ['.git', ...fieldsOf(await readFile(saved.recoverable, 'utf8')), ...needless], judgedAt)
  const isNeeded = hasLosses || (hasFiles && (await holdsFiles(files)))
  if (isNeeded) store.transact(() => worktrees.end(retirement))
  else await discardSaved(records, { ...retirement, filesAt })
  await removeContainerIfEmpty(dirname(path))
  return isNeeded
}

export function wouldLose(
  { path }: Observed,
  branch: string | undefined,
  losses: Loss[],
  remedy: string = 'Nothing was removed. --force saves all this first, and `callsign worktree restore` brings it back.',
): CallsignError {
  const lines = losses.map(({ kind, what }) => `${LOSS_LABELS[kind]}: ${what}`)
  const message = withList(`Removing the worktree ${branch ?? path} would lose:`, lines, remedy)
  return new CallsignError('WOULD_LOSE_WORK', message, { losses })
}

async function removeContainerIfEmpty(folder: string): Promise<void> {
  const names = folder.endsWith(CONTAINER_SUFFIX) ? await readdir(folder).catch(() => []) : []
  if (names.join() !== '.gitignore' || (await readFile(join(folder, '.gitignore'), 'utf8')) !== '*\n') return
  await rm(join(folder, '.gitignore'))
  await rmdir(folder).catch(() => undefined)
}
