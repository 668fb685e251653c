import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Loss } from '../../src-shared/worktrees.ts'
import { statIfThere } from '../system/paths.ts'
import { commitOf, fieldsOf, git, LIMIT_MS, type Place } from './git.ts'
import { judgeIgnored, type Ignored, type Originals } from './ignored.ts'
import { loneCommitsOf, unpushedInSubmodules } from './lone-commits.ts'
import { indexOf, statusOf, SUBMODULE_MODE, type IndexEntry } from './status.ts'

const OPERATIONS = {
  'rebase-merge': 'a rebase',
  'rebase-apply': 'a rebase',
  MERGE_HEAD: 'a merge',
  CHERRY_PICK_HEAD: 'a cherry-pick',
  REVERT_HEAD: 'a revert',
}

/** Those that git has begun in a checkout, and that are not concluded yet. `admin` is its own git folder. */
export async function operationsIn(admin: string): Promise<string[]> {
  const unfinished = await Promise.all(
    Object.entries(OPERATIONS).map(async ([file, what]) => ((await statIfThere(join(admin, file))) ? what : [])),
  )
  return unfinished.flat()
}

interface InFiles {
  losses: Loss[]
  ignored: Ignored[]
  /** The tracked files that git can write again. */
  recoverable: string[]
  /** Their folders, each with a slash at its end. */
  submodules: string[]
}

export interface Findings extends InFiles {
  /** The commits that only this worktree reaches. */
  orphans: string[]
}

const lossesOf = (kind: Loss['kind'], things: string[]): Loss[] => things.map((what) => ({ kind, what }))

/**
 * The edits that git's status does not show: to a file that it has been told not to watch, and whatever a clean filter
 * leaves out, such as a notebook's output. LFS keeps all of a file.
 */
export async function hiddenEdits(place: Place, path: string, index: IndexEntry[]): Promise<string[]> {
  const input = index.map((entry) => `${entry.path}\0`).join('')
  const answers = (
    await git(place, ['check-attr', '-z', '--stdin', 'filter'], { input, limitMs: LIMIT_MS.work })
  ).split('\0')
  const isFiltered = (at: number): boolean => !['unspecified', 'unset', 'lfs'].includes(answers[at * 3 + 2] ?? '')
  const edited: string[] = []
  for (const [at, { path: name, blob, stage, isWatched }] of index.entries()) {
    if (stage > 0 || (isWatched && !isFiltered(at)) || !(await statIfThere(join(path, name)))?.isFile()) continue
    if ((await git(place, ['hash-object', ...(isFiltered(at) ? ['--no-filters'] : []), '--', name])) === blob) continue
    const written =
      isFiltered(at) && (await git(place, ['cat-file', '--filters', `--path=${name}`, blob]).catch(() => false))
    if (written === false || written !== (await readFile(join(path, name), 'utf8')).replace(/\n$/, ''))
      edited.push(name)
  }
  return edited
}

async function inSubmodule(path: string, name: string, { project }: Originals): Promise<Loss[]> {
  const folder = join(path, name)
  if (!(await statIfThere(folder))?.isDirectory() || (await readdir(folder)).length === 0) return []
  // Without a link to the worktree's git folder, it is plain files or a whole repository.
  if (!(await statIfThere(join(folder, '.git')))?.isFile()) return [{ kind: 'untracked', what: `${name}/` }]
  const { losses } = await inFiles(folder, folder, { project: join(project, name) })
  return losses.map(({ kind, what }) => ({ kind, what: `${name}/${what}` }))
}

async function inFiles(place: Place, path: string, originals: Originals): Promise<InFiles> {
  const [status, index] = [await statusOf(place), await indexOf(place)]
  const changed = new Set([...status.changed, ...(await hiddenEdits(place, path, index))])
  const ignored: Ignored[] = []
  for (const name of status.ignored) ignored.push(await judgeIgnored(path, name, originals))
  const atRisk = (isLarge: boolean): string[] =>
    ignored.filter((entry) => entry.isWork && entry.isLarge === isLarge).map(({ name }) => name)
  let losses = [
    ...lossesOf('changed', [...changed]),
    ...lossesOf('untracked', status.untracked),
    ...lossesOf('ignored', atRisk(false)),
    ...lossesOf('large', atRisk(true)),
  ]
  const submodules = index.filter(({ mode }) => mode === SUBMODULE_MODE).map((entry) => entry.path)
  for (const name of submodules) losses = losses.concat(await inSubmodule(path, name, originals))
  const isRecoverable = (entry: IndexEntry): boolean =>
    entry.isWatched && entry.mode !== SUBMODULE_MODE && !changed.has(entry.path) && !entry.path.includes('\uFFFD')
  const recoverable = index.filter(isRecoverable).map((entry) => entry.path)
  return { losses, ignored, recoverable, submodules: submodules.map((name) => `${name}/`) }
}

async function inIndexAlone(place: Place, admin: string): Promise<InFiles> {
  const hasIndex = (await statIfThere(join(admin, 'index'))) && (await commitOf(place, 'HEAD'))
  const args = ['diff-index', '--cached', '--name-only', '-z', 'HEAD', '--']
  const staged = hasIndex ? fieldsOf(await git(place, args, { limitMs: LIMIT_MS.work })) : []
  return { losses: lossesOf('changed', staged), ignored: [], recoverable: [], submodules: [] }
}

/** What only this worktree holds. With no `path`, its folder has gone, and that is what git still has of it. */
export async function lossesIn(admin: string, path: string | undefined, originals: Originals): Promise<Findings> {
  const place = { gitDir: admin, workTree: path ?? admin }
  const files = path === undefined ? await inIndexAlone(place, admin) : await inFiles(place, path, originals)
  const commits = await loneCommitsOf(place)
  const shortened = commits.map((commit) => commit.replace(/^(\w{8})\w+/, '$1'))
  const losses = [
    ...files.losses,
    ...lossesOf('commit', [...shortened, ...(await unpushedInSubmodules(admin))]),
    ...lossesOf('operation', await operationsIn(admin)),
  ]
  return { ...files, losses, orphans: commits.map((commit) => commit.slice(0, commit.indexOf(' '))) }
}
