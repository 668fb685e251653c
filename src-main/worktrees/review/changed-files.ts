import type { ChangedFile } from '../../../src-shared/worktrees.ts'
import { fieldsOf } from '../git.ts'
import type { FileName } from './checkout.ts'
import type { Diff } from './diff.ts'

export const LINK_MODE = '120000'

export interface Side {
  mode: string
  /** Absent for a file on disk that git has not hashed. */
  blob?: string
}

export interface FileChange extends ChangedFile {
  /** Each is absent where there is no such file. */
  old?: Side
  new?: Side
  /** Git shows a file that has become a link, or the reverse, as one deleted and one added. */
  hasChangedType?: boolean
  /** It is listed, though git's diff does not have it. */
  isUndiffed?: boolean
}

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' }

export function describeFile({ path, from, status, added, removed, binary }: ChangedFile): ChangedFile {
  return { path, from, status, added, removed, binary }
}

function sideOf(mode: string = '0', blob: string = '0'): Side | undefined {
  return /^0+$/.test(mode) ? undefined : { mode, blob: /^0+$/.test(blob) ? undefined : blob }
}

/** From `--raw --numstat -z`, which gives every file's modes and then every file's counts. */
function parse(output: string): FileChange[] {
  const fields = fieldsOf(output).values()
  const next = (): string => fields.next().value ?? ''
  const files = new Map<string, FileChange>()
  for (const field of fields) {
    if (field.startsWith(':')) {
      const [oldMode, newMode, oldBlob, newBlob, code = ''] = field.slice(1).split(' ')
      const status = STATUSES[code.charAt(0)] ?? 'modified'
      const [from, path] = [status === 'renamed' ? next() : undefined, next()]
      const sides = { old: sideOf(oldMode, oldBlob), new: sideOf(newMode, newBlob), hasChangedType: code === 'T' }
      files.set(path, { path, from, status, added: 0, removed: 0, ...sides })
      continue
    }
    const [added, removed, ...name] = field.split('\t')
    // A rename's two names follow.
    const file = files.get(name.join('\t') || (next() && next()))
    if (!file) continue
    if (added === '-') file.binary = true
    else Object.assign(file, { added: Number(added), removed: Number(removed) })
  }
  return [...files.values()]
}

/** In the order of git's patch, and then those that it does not have. */
export async function changedFilesIn(diff: Diff): Promise<FileChange[]> {
  const files = parse(await diff.run(['--raw', '--numstat', '--no-abbrev', '-z']))
  for (const file of files) {
    if (diff.conflicted.has(file.path)) file.status = 'conflicted'
    else if (file.status === 'added' && diff.untracked.has(file.path)) file.status = 'untracked'
  }
  const listed = new Set(files.map(({ path }) => path))
  const undiffed = (paths: string[], status: ChangedFile['status']): FileChange[] =>
    paths.filter((path) => !listed.has(path)).map((path) => ({ path, status, added: 0, removed: 0, isUndiffed: true }))
  return [...files, ...undiffed([...diff.conflicted], 'conflicted'), ...undiffed(diff.unreadable, 'untracked')]
}

export function byPath(one: FileName, other: FileName): number {
  return one.path < other.path ? -1 : Number(one.path > other.path)
}
