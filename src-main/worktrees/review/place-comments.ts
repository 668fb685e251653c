import { isUtf8 } from 'node:buffer'
import { readFile, readlink } from 'node:fs/promises'
import { join } from 'node:path'
import type { ReviewComment } from '../../../src-shared/worktrees.ts'
import { statIfThere } from '../../system/paths.ts'
import { runGit } from '../git.ts'
import type { FileChange } from './changed-files.ts'
import { isBehindLink } from './checkout.ts'
import { MAX_TEXT_BYTES, type Diff } from './diff.ts'

type Sides = Pick<Diff, 'root' | 'old'> & { files: FileChange[] }

function linesIn(text: string): string[] {
  return text
    .replace(/^\ufeff/, '')
    .split('\n')
    .map((line) => line.replace(/\r$/, ''))
}

/** Empty for a file that has gone, and undefined for one whose lines cannot be known. */
async function newTextOf(root: string, name: string): Promise<string | undefined> {
  const path = join(root, name)
  const stats = (await isBehindLink(root, name)) ? undefined : await statIfThere(path)
  if (!stats) return ''
  if (stats.isSymbolicLink()) return readlink(path)
  if (!stats.isFile() || stats.size > MAX_TEXT_BYTES) return undefined
  const bytes = await readFile(path)
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1')
}

async function oldTextOf({ root, old }: Sides, path: string): Promise<string | undefined> {
  const { code, stdout } = await runGit(root, ['cat-file', 'blob', `${old}:${path}`])
  return code === 0 && !stdout.includes('\ufffd') ? stdout : undefined
}

/** It stays where its quote still is, and moves only to a place that has no rival. */
function placed(comment: ReviewComment, lines: string[]): ReviewComment {
  const length = comment.lastLine - comment.firstLine + 1
  const quoted = linesIn(comment.quote)
  if (quoted.length === length + 1 && quoted.at(-1) === '') quoted.pop()
  if (quoted.length !== length) return comment
  const isAt = (start: number): boolean => quoted.every((line, offset) => lines[start + offset] === line)
  if (isAt(comment.firstLine - 1)) return comment
  const [start, rival] = [...lines.keys()].filter(isAt)
  if (start === undefined || rival !== undefined) return { ...comment, outdated: true }
  return { ...comment, firstLine: start + 1, lastLine: start + length }
}

/** Each at the file and the lines that have its quote now. What is saved stays as it was written. */
export async function placeComments(sides: Sides, comments: ReviewComment[]): Promise<ReviewComment[]> {
  const read = new Map<string, string[] | undefined>()
  const all: ReviewComment[] = []
  for (const comment of comments) {
    const file =
      sides.files.find(({ path }) => path === comment.path) ?? sides.files.find(({ from }) => from === comment.path)
    const { path = comment.path, from = path } = file ?? {}
    const key = `${comment.side} ${path}`
    if (!read.has(key)) {
      const reading = comment.side === 'old' ? oldTextOf(sides, from) : newTextOf(sides.root, path)
      const text = await reading.catch(() => undefined)
      read.set(key, text === undefined ? undefined : linesIn(text))
    }
    const lines = read.get(key)
    all.push(lines ? placed({ ...comment, path }, lines) : { ...comment, path })
  }
  return all
}
