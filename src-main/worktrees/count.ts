import { createReadStream } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { buffer } from 'node:stream/consumers'
import type { Changes, SinceBase } from '../../src-shared/worktrees.ts'
import { statIfThere, upwardsFrom } from '../system/paths.ts'
import { partingOf } from './base.ts'
import { commitOf, fieldsOf, git } from './git.ts'
import type { WorktreeRecord } from './record.ts'
import { changedFilesIn } from './review/changed-files.ts'
import { withDiff } from './review/diff.ts'
import { statusOf } from './status.ts'

const LIMIT_MS = 30_000
/** New files are read here to count their lines, so a dump that was never ignored must not be. */
const MAX_NEW = { files: 500, bytesEach: 1024 * 1024 }
/** Git's own rule: a file is binary if it has a NUL in so many bytes. */
const BINARY_SHOWS_WITHIN = 8000
/** Linux has a limit on watches, shared with the user's editor. A deeper change is counted when its pane next rests. */
export const MAX_WATCHED_FOLDERS = 500
const NEWLINE = 0x0a

export interface Count {
  changes: Changes
  /** Of a linked worktree. */
  sinceBase?: SinceBase
  /** The folders that hold files which count, most telling first. */
  folders: string[]
  ignored: Set<string>
}

/** Undefined for a text file that is too large to read. */
async function linesIn(path: string): Promise<number | undefined> {
  const stats = await statIfThere(path)
  if (!stats?.isFile() || stats.size === 0) return 0
  const isTooLarge = stats.size > MAX_NEW.bytesEach
  const bytes = await buffer(createReadStream(path, { end: isTooLarge ? BINARY_SHOWS_WITHIN : MAX_NEW.bytesEach }))
  if (bytes.includes(0)) return 0
  if (isTooLarge) return undefined
  let lines = bytes.at(-1) === NEWLINE ? 0 : 1
  for (let at = bytes.indexOf(NEWLINE); at !== -1; at = bytes.indexOf(NEWLINE, at + 1)) lines++
  return lines
}

/** Those that git does not know come from the disk, since it names no folder that is still empty. One more than the limit at most. */
async function untrackedFoldersIn(root: string, ignored: Set<string>): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--directory', '--exclude-standard']
  const names = fieldsOf(await git(root, args, { limitMs: LIMIT_MS })).filter((name) => name.endsWith('/'))
  const found = new Set<string>()
  const queue = names.map((name) => join(root, name.slice(0, -1)))
  for (const folder of queue) {
    if (found.size > MAX_WATCHED_FOLDERS) break
    if (ignored.has(folder)) continue
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
    // The lines of another repository are not counted.
    if (entries.some(({ name }) => name === '.git')) continue
    found.add(folder)
    for (const entry of entries) if (entry.isDirectory()) queue.push(join(folder, entry.name))
  }
  return [...found]
}

/** As its Changes pane counts them. `plain` is the count against HEAD, when that has no new file to pair with a deleted one. */
async function countSinceBase(
  checkout: WorktreeRecord,
  base: string,
  plain: Changes | undefined,
): Promise<{ sinceBase: SinceBase; paths: string[] }> {
  const parting = await partingOf(checkout, base)
  if (plain && parting?.commits === 0) return { sinceBase: { commits: 0, ...plain }, paths: [] }
  const oldSide = parting && { old: parting.commit, commits: parting.commits }
  return withDiff({ checkout, base, oldSide }, [], async (diff) => {
    const files = await changedFilesIn(diff)
    const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0)
    const sinceBase = { commits: diff.commits, added: total('added'), removed: total('removed') }
    return { sinceBase, paths: files.map(({ path }) => path) }
  })
}

/** The lines that differ from HEAD, those of new files included, and those that differ from `base`. */
export async function countChanges(checkout: WorktreeRecord, base: string): Promise<Count> {
  const root = checkout.path
  const { changed, untracked, ...status } = await statusOf(root, LIMIT_MS)
  const head = await commitOf(root, 'HEAD')
  const changes: Changes = { added: 0, removed: 0 }
  // `git diff` would write the index.
  const args = ['diff-index', '--numstat', '--find-renames', '--ignore-submodules', 'HEAD', '--']
  for (const line of head && changed.length > 0 ? fieldsOf(await git(root, args, { limitMs: LIMIT_MS }), '\n') : []) {
    const [added, removed] = line.split('\t').map(Number)
    changes.added += added || 0
    changes.removed += removed || 0
  }
  const fresh = [...(head ? [] : changed), ...untracked]
  if (fresh.length > MAX_NEW.files) changes.atLeast = true
  for (const name of fresh.slice(0, MAX_NEW.files)) {
    const lines = await linesIn(join(root, name)).catch(() => undefined)
    if (lines === undefined) changes.atLeast = true
    changes.added += lines ?? 0
  }
  const plain = fresh.length === 0 ? changes : undefined
  const { sinceBase, paths = [] } =
    (checkout.role === 'linked' ? await countSinceBase(checkout, base, plain).catch(() => undefined) : undefined) ?? {}

  const ignored = new Set(status.ignored.map((name) => join(root, name.replace(/\/$/, ''))))
  const tracked = head
    ? fieldsOf(await git(root, ['ls-tree', '-r', '-d', '-z', '--name-only', head], { limitMs: LIMIT_MS }))
    : []
  const touched = [...new Set([...changed, ...untracked, ...paths].map(dirname))].flatMap((folder) => [
    ...upwardsFrom(folder),
  ])
  const shallowFirst = tracked.sort((one, other) => one.length - other.length)
  const inOrder = ['.', ...touched, ...(await untrackedFoldersIn(root, ignored)), ...shallowFirst]
  const folders = [...new Set(inOrder.map((folder) => resolve(root, folder)))]
  if (folders.length > MAX_WATCHED_FOLDERS) changes.mayLag = true
  return { changes, sinceBase, folders, ignored }
}
