import { writeFile } from 'node:fs/promises'
import { copyIndex } from '../checkout-files.ts'
import { fieldsOf, git, type GitOptions } from '../git.ts'
import { isGarbled } from './checkout.ts'

/*
 * Git compares with an index of Callsign's own, which has the untracked files too. So they are counted, filtered and
 * paired with deleted ones as any others are, and the user's index is never written.
 */

/** A folder of dependencies that was never ignored must not bury the rest. */
const MAX_UNTRACKED = 5000
/** Writing a split index expires shared ones, and writing any runs a hook. */
const INDEX_CONFIG = ['core.splitIndex=false', 'core.hooksPath=/dev/null', 'core.ignoreStat=false']
/** The tags of `ls-files -v` for an entry whose file git has been told not to look at. */
const UNWATCHED = /^[hsS]/

export const LITERAL_PATHS = { env: { GIT_LITERAL_PATHSPECS: '1' }, limitMs: 60_000 } satisfies GitOptions

export interface Unsettled {
  untracked: Set<string>
  conflicted: Set<string>
  /** Untracked, and beyond git's diff: other repositories, and names that are not UTF-8. */
  unreadable: string[]
  /** How many untracked files are over the limit. */
  omitted: number
}

export function onScratchIndex(index: string, config: string[] = []): GitOptions {
  return {
    ...LITERAL_PATHS,
    env: { ...LITERAL_PATHS.env, GIT_INDEX_FILE: index, GIT_DIFF_OPTS: '' },
    config: [...INDEX_CONFIG, ...config],
  }
}

/** Those nearest the root are the likeliest to be someone's work. */
function withinLimit(paths: string[]): string[] {
  if (paths.length <= MAX_UNTRACKED) return paths
  const byDepth = Map.groupBy(paths, (path) => path.split('/').length)
  const depths = [...byDepth.keys()].sort((one, other) => one - other)
  return depths.flatMap((depth) => byDepth.get(depth) ?? []).slice(0, MAX_UNTRACKED)
}

const pathIn = (entry: string): string => entry.slice(entry.indexOf('\t') + 1)
const isUnreadable = (path: string): boolean => path.endsWith('/') || isGarbled(path)

interface Begun {
  isWhole: boolean
  /** Of `ls-files -v`: the untracked files, and the entries that are unmerged or have yet to be added. */
  lines: string[]
}

/**
 * With no `paths` it is a copy of the user's. Otherwise it has those alone, since git can take seconds to find one path
 * among 50,000.
 */
export async function beginScratchIndex(root: string, index: string, paths: string[]): Promise<Begun> {
  const isWhole = paths.length === 0
  const args = ['ls-files', '-z', '-v', '--others', '--exclude-standard', isWhole ? '--unmerged' : '--stage']
  const [listing] = await Promise.all([
    git(root, [...args, '--', ...paths], LITERAL_PATHS),
    isWhole && copyIndex(root, index),
  ])
  return { isWhole, lines: fieldsOf(listing) }
}

/** `anyId` is the id of some object. */
export async function finishScratchIndex(
  root: string,
  index: string,
  { isWhole, lines }: Begun,
  anyId: string,
): Promise<Unsettled> {
  const others = lines.filter((line) => line.startsWith('?')).map((line) => line.slice(2))
  const entries = lines.filter((line) => !line.startsWith('?'))
  const listed = withinLimit(others)
  const untracked = listed.filter((path) => !isUnreadable(path))

  // An entry with no size or time never matches its file, so git reads that.
  const added = [
    ...(isWhole ? [] : entries.map((entry) => entry.slice(2))),
    ...untracked.map((path) => `100644 ${anyId}\t${path}`),
  ]
  const update = (options: string[], input: string[]): Promise<string> | undefined =>
    input.length === 0
      ? undefined
      : git(root, ['update-index', '-z', ...options], { ...onScratchIndex(index), input: `${input.join('\0')}\0` })
  await update(['--index-info'], added)
  await update(['--assume-unchanged', '--stdin'], entries.filter((entry) => UNWATCHED.test(entry)).map(pathIn))
  // `git diff` would go on to refresh it, which takes as long again.
  await writeFile(`${index}.lock`, '')
  return {
    untracked: new Set(untracked),
    conflicted: new Set(entries.filter((entry) => /^m/i.test(entry)).map(pathIn)),
    unreadable: listed.filter(isUnreadable).map((path) => path.replace(/\/$/, '')),
    omitted: others.length - listed.length,
  }
}
