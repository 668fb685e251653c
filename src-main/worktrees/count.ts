import { readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Changes } from '../../src-shared/worktrees.ts'
import { commitOf, fieldsOf, git } from './git.ts'
import { statIfThere, upwardsFrom } from './paths.ts'
import { statusOf } from './status.ts'

const LIMIT_MS = 30_000
/** New files are read here to count their lines, so a dump that was never ignored must not be. */
const MAX_NEW = { files: 500, bytesEach: 1024 * 1024 }
const NEWLINE = 0x0a

export interface Count {
  changes: Changes
  /** The folders that hold files which count, most telling first. */
  folders: string[]
  ignored: Set<string>
}

async function linesIn(path: string): Promise<number> {
  const stats = await statIfThere(path)
  if (!stats?.isFile() || stats.size === 0 || stats.size > MAX_NEW.bytesEach) return 0
  const bytes = await readFile(path)
  if (bytes.includes(0)) return 0
  let lines = bytes.at(-1) === NEWLINE ? 0 : 1
  for (let at = bytes.indexOf(NEWLINE); at !== -1; at = bytes.indexOf(NEWLINE, at + 1)) lines++
  return lines
}

/** The lines that differ from HEAD, those of new files included. */
export async function countChanges(root: string): Promise<Count> {
  const { changed, untracked, ignored } = await statusOf(root, LIMIT_MS)
  const head = await commitOf(root, 'HEAD')
  const changes = { added: 0, removed: 0 }
  // `git diff` would write the index.
  const args = ['diff-index', '--numstat', '--find-renames', '--ignore-submodules', 'HEAD', '--']
  for (const line of head && changed.length > 0 ? fieldsOf(await git(root, args, { limitMs: LIMIT_MS }), '\n') : []) {
    const [added, removed] = line.split('\t').map(Number)
    changes.added += added || 0
    changes.removed += removed || 0
  }
  for (const name of [...(head ? [] : changed), ...untracked].slice(0, MAX_NEW.files)) {
    changes.added += await linesIn(join(root, name)).catch(() => 0)
  }

  const tracked = head
    ? fieldsOf(await git(root, ['ls-tree', '-r', '-d', '-z', '--name-only', head], { limitMs: LIMIT_MS }))
    : []
  const touched = [...new Set([...changed, ...untracked].map(dirname))].flatMap((folder) => [...upwardsFrom(folder)])
  const shallowFirst = tracked.sort((one, other) => one.length - other.length)
  const folders = [...new Set(['.', ...touched, ...shallowFirst])].map((folder) => join(root, folder))
  return { changes, folders, ignored: new Set(ignored.map((name) => join(root, name.replace(/\/$/, '')))) }
}
