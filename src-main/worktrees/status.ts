import { fieldsOf, git, LIMIT_MS, type Place } from './git.ts'

export interface Status {
  /** Tracked, and not as in HEAD, whether staged or not. */
  changed: string[]
  /** A folder that is a repository of its own ends with a slash. */
  untracked: string[]
  /** A folder that is ignored as a whole ends with a slash. */
  ignored: string[]
}

/** Every option is given, since the user's config can hide untracked files and submodules. */
export async function statusOf(place: Place, limitMs: number = LIMIT_MS.work): Promise<Status> {
  const options = ['--untracked-files=all', '--ignored=matching', '--ignore-submodules=none', '--no-renames']
  const entries = fieldsOf(await git(place, ['status', '--porcelain=v1', '-z', ...options], { limitMs }))
  const where = (test: (code: string) => boolean): string[] =>
    entries.filter((entry) => test(entry.slice(0, 2))).map((entry) => entry.slice(3))
  return {
    changed: where((code) => code !== '??' && code !== '!!'),
    untracked: where((code) => code === '??'),
    ignored: where((code) => code === '!!'),
  }
}

export interface IndexEntry {
  path: string
  mode: string
  blob: string
  /** Above 0 in a conflict. */
  stage: number
  /** False when git has been told to assume it unchanged, or to skip it. */
  isWatched: boolean
}

export async function indexOf(place: Place): Promise<IndexEntry[]> {
  return fieldsOf(await git(place, ['ls-files', '-z', '-v', '--stage'], { limitMs: LIMIT_MS.work })).map((entry) => {
    const tab = entry.indexOf('\t')
    const [tag, mode = '', blob = '', stage] = entry.slice(0, tab).split(' ')
    return { path: entry.slice(tab + 1), mode, blob, stage: Number(stage), isWatched: tag === 'H' || tag === 'M' }
  })
}

export const SUBMODULE_MODE = '160000'

/** The files that a merge, a rebase or a stash has left in conflict. */
export async function conflictsIn(place: Place): Promise<string[]> {
  const entries = fieldsOf(await git(place, ['ls-files', '-z', '--unmerged'], { limitMs: LIMIT_MS.work }))
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))]
}
