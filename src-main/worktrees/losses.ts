import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Loss } from '../../src-shared/worktrees.ts'
import { commitOf, fieldsOf, git, LIMIT_MS, type Place } from './git.ts'
import { judgeIgnored, type Ignored } from './ignored.ts'
import { statIfThere } from './paths.ts'
import type { Repository } from './repository.ts'
import { indexOf, statusOf, SUBMODULE_MODE, type IndexEntry } from './status.ts'

const OPERATIONS = {
  'rebase-merge': 'a rebase',
  'rebase-apply': 'a rebase',
  MERGE_HEAD: 'a merge',
  CHERRY_PICK_HEAD: 'a cherry-pick',
  REVERT_HEAD: 'a revert',
}

export interface Findings {
  losses: Loss[]
  ignored: Ignored[]
  /** The tracked files that git can write again just as they are. */
  recoverable: string[]
  /** The commits that only this worktree reaches. */
  orphans: string[]
  /** Their folders, each with a slash at its end. */
  submodules: string[]
}

export interface Subject extends Repository {
  path: string
  copiedAt?: number
}

const lossesOf = (kind: Loss['kind'], things: string[]): Loss[] => things.map((what) => ({ kind, what }))

/** Commits that were made here on no branch. The worktree's own log reaches those that HEAD has since left. */
async function orphansOf(place: Place): Promise<string[]> {
  if ((await commitOf(place, 'HEAD')) === undefined) return []
  const log = fieldsOf(await git(place, ['log', '--walk-reflogs', '--format=%H %gs', 'HEAD', '--']), '\n')
  // A checkout names what it leaves by its hash only when that was a detached HEAD. Amended commits are not work.
  const left = log.flatMap((entry, index) =>
    /^\w+ checkout: moving from [0-9a-f]{40,} /.test(entry) ? (log[index + 1]?.split(' ')[0] ?? []) : [],
  )
  const elsewhere = ['--not', '--branches', '--tags', '--remotes']
  const args = [
    'log',
    '--no-show-signature',
    '--format=%H %s',
    '--stdin',
    'HEAD',
    '--glob=refs/worktree',
    ...elsewhere,
    '--',
  ]
  return fieldsOf(await git(place, args, { input: left.map((commit) => `${commit}\n`).join('') }), '\n')
}

/** Git's status says nothing of an edit to a file that it has been told not to watch. */
async function hiddenEdits(place: Place, path: string, index: IndexEntry[]): Promise<string[]> {
  const edited: string[] = []
  for (const entry of index.filter(({ isWatched }) => !isWatched)) {
    if (!(await statIfThere(join(path, entry.path)))?.isFile()) continue
    if ((await git(place, ['hash-object', '--', entry.path])) !== entry.blob) edited.push(entry.path)
  }
  return edited
}

/** A submodule's repository lives and dies with the worktree, so whatever it has not pushed is at risk. */
async function inSubmodules({ path, project }: Subject, index: IndexEntry[]): Promise<Loss[]> {
  const losses: Loss[] = []
  for (const { path: name } of index.filter(({ mode }) => mode === SUBMODULE_MODE)) {
    const folder = join(path, name)
    const names = await readdir(folder).catch((): string[] => [])
    if (names.length === 0) continue
    if (!names.includes('.git')) {
      losses.push({ kind: 'untracked', what: `${name}/` })
      continue
    }
    const args = ['log', '--no-show-signature', '--format=%h %s', '--all', '--not', '--remotes', '--tags', '--']
    losses.push(
      ...lossesOf(
        'commit',
        fieldsOf(await git(folder, args), '\n').map((commit) => `${name}: ${commit}`),
      ),
    )
    for (const entry of (await statusOf(folder)).ignored) {
      const { isWork } = await judgeIgnored(folder, entry, { project: join(project, name) })
      if (isWork) losses.push({ kind: 'ignored', what: `${name}/${entry}` })
    }
  }
  return losses
}

/** What only this worktree holds. With its folder gone, that is what git still has of it. */
export async function lossesIn(subject: Subject, admin: string): Promise<Findings> {
  const { path, gitDir } = subject
  const hasFiles = (await statIfThere(path)) !== undefined
  const place = { gitDir: admin, workTree: hasFiles ? path : gitDir }
  const commits = await orphansOf(place)
  const orphans = commits.map((commit) => commit.slice(0, commit.indexOf(' ')))
  const unfinished = await Promise.all(
    Object.entries(OPERATIONS).map(async ([file, what]) => ((await statIfThere(join(admin, file))) ? what : [])),
  )
  const inGit = [
    ...lossesOf(
      'commit',
      commits.map((commit) => commit.replace(/^(\w{8})\w+/, '$1')),
    ),
    ...lossesOf('operation', unfinished.flat()),
  ]
  if (!hasFiles) {
    const hasIndex = (await statIfThere(join(admin, 'index'))) && (await commitOf(place, 'HEAD'))
    const args = ['diff-index', '--cached', '--name-only', '-z', 'HEAD', '--']
    const staged = hasIndex ? fieldsOf(await git(place, args, { limitMs: LIMIT_MS.work })) : []
    return { losses: [...lossesOf('changed', staged), ...inGit], ignored: [], recoverable: [], orphans, submodules: [] }
  }

  const [status, index] = [await statusOf(place), await indexOf(place)]
  const changed = new Set([...status.changed, ...(await hiddenEdits(place, path, index))])
  const ignored: Ignored[] = []
  for (const name of status.ignored) ignored.push(await judgeIgnored(path, name, subject))
  const atRisk = (isLarge: boolean): string[] =>
    ignored.filter((entry) => entry.isWork && entry.isLarge === isLarge).map(({ name }) => name)
  const losses = [
    ...lossesOf('changed', [...changed]),
    ...lossesOf('untracked', status.untracked),
    ...lossesOf('ignored', atRisk(false)),
    ...lossesOf('large', atRisk(true)),
    ...inGit,
    ...(await inSubmodules(subject, index)),
  ]
  const isRecoverable = (entry: IndexEntry): boolean =>
    entry.isWatched && entry.mode !== SUBMODULE_MODE && !changed.has(entry.path) && !entry.path.includes('\uFFFD')
  const submodules = index.filter(({ mode }) => mode === SUBMODULE_MODE).map((entry) => `${entry.path}/`)
  return { losses, ignored, orphans, submodules, recoverable: index.filter(isRecoverable).map((entry) => entry.path) }
}
