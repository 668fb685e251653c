import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { devNull, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { isMissing } from '../../system/files.ts'
import { partingOf } from '../base.ts'
import { commitOf, fieldsOf, git, type GitOptions } from '../git.ts'
import type { WorktreeRecord } from '../record.ts'

export const MIB = 1024 * 1024
/** Git counts a larger file as binary, and so does not read it. */
export const MAX_TEXT_BYTES = 32 * MIB
/** A folder of dependencies that was never ignored must not bury the rest. */
const MAX_UNTRACKED = 5000
const LIMIT_MS = 60_000

/** Over whatever the user's config says of each. */
const PLAIN_DIFF = [
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--no-relative',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--find-renames',
  '-l1000',
  '--submodule=short',
  '--ignore-submodules=none',
  '--inter-hunk-context=0',
  `-O${devNull}`,
]
const PLAIN_CONFIG = [
  // Without it, a file that has only been touched is listed.
  'diff.autoRefreshIndex=true',
  'diff.suppressBlankEmpty=false',
  'core.quotePath=true',
  'core.safecrlf=false',
  'core.ignoreStat=false',
  // Writing a split index expires shared ones, and writing any runs a hook.
  'core.splitIndex=false',
  `core.hooksPath=${devNull}`,
  `core.bigFileThreshold=${MAX_TEXT_BYTES}`,
]

export const LITERAL_PATHS = { env: { GIT_LITERAL_PATHSPECS: '1' }, limitMs: LIMIT_MS } satisfies GitOptions

/** What is compared: the files of a checkout as they are, with its base or with its last commit. */
export interface Subject {
  checkout: WorktreeRecord
  base: string
  uncommitted?: boolean
}

export interface Diff {
  root: string
  /** The commit on its old side, or the empty tree. */
  old: string
  /** Since it parted from its base, whichever it is compared with. */
  commits: number
  untracked: Set<string>
  conflicted: Set<string>
  /** Untracked, and beyond git's diff: other repositories, and names that are not UTF-8. */
  unreadable: string[]
  /** How many untracked files are over the limit. */
  omitted: number
  /** A folder that goes when the diff does. */
  scratch: string
  /** `git diff` with these options. */
  run(options: string[], only?: { paths?: string[]; config?: string[] }): Promise<string>
}

export function onScratchIndex(index: string, config: string[] = []): GitOptions {
  return {
    limitMs: LIMIT_MS,
    env: { ...LITERAL_PATHS.env, GIT_INDEX_FILE: index, GIT_DIFF_OPTS: '' },
    config: [...PLAIN_CONFIG, ...config],
  }
}

async function oldSideOf({ checkout, base, uncommitted }: Subject): Promise<{ old: string; commits: number }> {
  const [parting, head] = await Promise.all([
    partingOf(checkout, base),
    uncommitted ? commitOf(checkout.path, 'HEAD') : undefined,
  ])
  const old = head ?? parting?.commit ?? (await git(checkout.path, ['hash-object', '-t', 'tree', '--stdin']))
  return { old, commits: parting?.commits ?? 0 }
}

/** With its time, by which git knows the entries whose files may have changed in the same instant. */
async function copyIndex(root: string, to: string): Promise<void> {
  const index = resolve(root, await git(root, ['rev-parse', '--git-path', 'index']))
  await cp(index, to, { preserveTimestamps: true, dereference: true }).catch((error: unknown) =>
    isMissing(error) ? undefined : Promise.reject(error),
  )
}

async function unsettledIn(root: string, paths: string[]): Promise<{ others: string[]; conflicted: Set<string> }> {
  const args = ['ls-files', '-z', '-t', '--others', '--exclude-standard', '--unmerged', '--', ...paths]
  const entries = fieldsOf(await git(root, args, LITERAL_PATHS))
  const unmerged = entries.filter((entry) => !entry.startsWith('?'))
  return {
    others: entries.filter((entry) => entry.startsWith('?')).map((entry) => entry.slice(2)),
    conflicted: new Set(unmerged.map((entry) => entry.slice(entry.indexOf('\t') + 1))),
  }
}

/** Those nearest the root are the likeliest to be someone's work. */
function withinLimit(paths: string[]): string[] {
  if (paths.length <= MAX_UNTRACKED) return paths
  const byDepth = Map.groupBy(paths, (path) => path.split('/').length)
  const depths = [...byDepth.keys()].sort((one, other) => one - other)
  return depths.flatMap((depth) => byDepth.get(depth) ?? []).slice(0, MAX_UNTRACKED)
}

/**
 * Git works on a copy of the index that has the untracked files too. So they are counted, filtered and paired with
 * deleted ones as any others are, and the user's index is never written. With no `paths`, it is of every file.
 */
export async function withDiff<T>(subject: Subject, paths: string[], work: (diff: Diff) => Promise<T>): Promise<T> {
  const root = subject.checkout.path
  const scratch = await mkdtemp(join(tmpdir(), 'callsign-diff-'))
  try {
    const index = join(scratch, 'index')
    const [{ others, conflicted }, { old, commits }] = await Promise.all([
      unsettledIn(root, paths),
      oldSideOf(subject),
      copyIndex(root, index),
    ])
    const listed = withinLimit(others)
    const isUnreadable = (path: string): boolean => path.endsWith('/') || path.includes('\ufffd')
    const untracked = listed.filter((path) => !isUnreadable(path))
    // An entry with no size or time never matches its file, so git reads that, and any id will do.
    const input = untracked.map((path) => `100644 ${old}\t${path}\0`).join('')
    if (input) await git(root, ['update-index', '-z', '--index-info'], { ...onScratchIndex(index), input })
    // Git would go on to refresh the copy, which takes as long again.
    await writeFile(`${index}.lock`, '')
    return await work({
      root,
      old,
      commits,
      untracked: new Set(untracked),
      conflicted,
      unreadable: listed.filter(isUnreadable).map((path) => path.replace(/\/$/, '')),
      omitted: others.length - listed.length,
      scratch,
      run: (options, { paths: only = paths, config } = {}) =>
        git(root, ['diff', ...PLAIN_DIFF, ...options, old, '--', ...only], onScratchIndex(index, config)),
    })
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 })
  }
}
