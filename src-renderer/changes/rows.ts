import type { Span } from '../../src-shared/search-terms.ts'
import type { FileDiff } from './file-diffs.ts'
import type { Line } from './lines.ts'
import type { ChangedFile, Comment } from '../core/changes-listing.ts'
import { locate, movedTo, type Passage } from './passages.ts'

/** A comment that is being written. With `id`, it stands in for that one. */
export type Draft = Passage & { id?: string }

export type Row = { key: string; path: string } & (
  | { type: 'file'; file?: ChangedFile; isFolded: boolean }
  /** An unchanged line is on both sides. So are a line and its partner, in the split view. */
  | { type: 'lines'; old?: Line; new?: Line; commented: ReadonlySet<Line> }
  /** Unchanged lines, by their old numbers. After the last hunk, how many is not known. */
  | { type: 'gap'; hidden: Span }
  | { type: 'pending'; lineCount: number }
  | { type: 'note'; text: string; offer?: 'Show' | 'Try again' }
  | { type: 'images'; images: NonNullable<FileDiff['images']> }
  /** `detached` is why it does not stand under its lines, and quotes them. */
  | { type: 'comment'; comment: Comment | Draft; detached?: 'outdated' | 'unshown' }
)
export type RowOf<T extends Row['type']> = Extract<Row, { type: T }>

export interface Section {
  path: string
  /** Absent where only comments are left. */
  file?: ChangedFile
  diff?: FileDiff
  isFolded: boolean
  /** The unchanged lines that were asked for, by their old numbers. */
  revealed: Span[]
  comments: (Comment | Draft)[]
}

/** As git gives. */
const CONTEXT_LINES = 3
export const DRAFT_KEY = 'draft'

export const fileKey = (path: string): string => `file:${path}`
export const commentKey = (id: string): string => `comment:${id}`
export const isSaved = (comment: Comment | Draft): comment is Comment => 'text' in comment

const FOLDED = {
  large: 'This diff is large.',
  generated: 'This file is generated.',
  'too large': 'This diff is too large to show.',
}

function noteOf(file: ChangedFile, diff: FileDiff): Pick<RowOf<'note'>, 'text' | 'offer'> | undefined {
  const { error, folded, note, lines, images } = diff
  if (error !== undefined) return { text: error, offer: 'Try again' }
  if (folded) return { text: FOLDED[folded], offer: folded === 'too large' ? undefined : 'Show' }
  if (note !== undefined) return { text: note }
  if (lines.length > 0 || images) return undefined
  if (file.binary) return { text: 'This is a binary file.' }
  if (file.status === 'renamed') return { text: 'It was renamed, and no line has changed.' }
  return { text: file.status === 'modified' ? 'No line has changed.' : 'This file is empty.' }
}

/** Of a whole file, the lines near a change, those with a comment, and those that were asked for. */
function linesInSight({ lines, isWhole }: FileDiff, revealed: Span[], commented: Set<Line>): Line[] {
  if (!isWhole) return lines
  return lines.filter((line, index) => {
    const { old = 0 } = line
    if (commented.has(line) || revealed.some(([first, last]) => first <= old && old <= last)) return true
    const near = lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1)
    return near.some(({ kind }) => kind !== 'same')
  })
}

function lastOldLine({ lines, isWhole }: FileDiff): number {
  const last = lines.findLast(({ old }) => old !== undefined)?.old ?? 0
  const mayGoOn = lines.length - 1 - lines.findLastIndex(({ kind }) => kind !== 'same') >= CONTEXT_LINES
  return mayGoOn && !isWhole ? Infinity : last
}

function lineRows(path: string, diff: FileDiff, shown: Line[], commented: Set<Line>, isSplit: boolean): Row[] {
  const rows: Row[] = []
  let next = 1
  const gapUpTo = (last: number, key: string): void => {
    if (last >= next) rows.push({ type: 'gap', key: `gap:${key}`, path, hidden: [next, last] })
  }
  for (const line of shown) {
    if (line.old !== undefined) {
      gapUpTo(line.old - 1, line.key)
      next = line.old + 1
    }
    if (isSplit && line.kind === 'added' && line.partner) continue
    const old = line.kind === 'added' ? undefined : line
    const now = line.kind !== 'removed' ? line : isSplit ? line.partner : undefined
    rows.push({ type: 'lines', key: (now ?? line).key, path, old, new: now, commented })
  }
  gapUpTo(lastOldLine(diff), path)
  return rows
}

function commentRow(comment: Comment | Draft, detached?: RowOf<'comment'>['detached']): Row {
  const key = isSaved(comment) ? commentKey(comment.id) : DRAFT_KEY
  return { type: 'comment', key, path: comment.path, comment, detached }
}

/** Each comment follows its last line. One whose lines have changed stays about where they were. */
function linesWithComments({ path, revealed, comments }: Section, diff: FileDiff, isSplit: boolean): Row[] {
  const located = comments.map((comment) => locate(comment, diff.lines))
  const commented = new Set(located.flatMap((lines) => lines ?? []))
  const rows = lineRows(path, diff, linesInSight(diff, revealed, commented), commented, isSplit)
  const placed = comments.map((written, index) => {
    const comment = movedTo(written, located[index])
    const { side, lastLine } = comment
    const after = rows.findLastIndex((row) => row.type === 'lines' && (row[side]?.[side] ?? Infinity) <= lastLine)
    return { after, row: commentRow(comment, located[index] ? undefined : 'outdated') }
  })
  for (const { after, row } of placed.sort((one, other) => one.after - other.after).reverse())
    rows.splice(after + 1, 0, row)
  return rows
}

/** One file's heading and all under it. Its comments show whatever else does, since they will all be sent. */
export function rowsOf(section: Section, isSplit: boolean): Row[] {
  const { path, file, diff, isFolded, comments } = section
  const rows: Row[] = [{ type: 'file', key: fileKey(path), path, file, isFolded }]
  if (file && !isFolded && !diff)
    rows.push({ type: 'pending', key: `pending:${path}`, path, lineCount: file.added + file.removed })
  if (file && !isFolded && diff) {
    const note = noteOf(file, diff)
    if (note) rows.push({ type: 'note', key: `note:${path}`, path, ...note })
    if (diff.images) rows.push({ type: 'images', key: `images:${path}`, path, images: diff.images })
    if (diff.lines.length > 0) return rows.concat(linesWithComments(section, diff, isSplit))
  }
  return rows.concat(comments.map((comment) => commentRow(comment, file && !comment.outdated ? 'unshown' : 'outdated')))
}

/** Rows in order, which can be found by key. */
export class Rows {
  readonly all: Row[]
  readonly #places = new Map<string, number>()

  constructor(all: Row[]) {
    this.all = all
    for (const [index, row] of all.entries()) {
      this.#places.set(row.key, index)
      if (row.type === 'lines' && row.old) this.#places.set(row.old.key, index)
    }
  }

  indexOf(key: string | undefined): number {
    return this.#places.get(key ?? '') ?? -1
  }

  at(key: string | undefined): Row | undefined {
    return this.all[this.indexOf(key)]
  }

  /** The key of the same row if it is still here, else of the one that has taken its place. */
  successorOf(key: string | undefined, before: Rows): string | undefined {
    if (this.at(key)) return key
    const gone = before.at(key)
    if (!gone) return undefined
    const was = before.indexOf(key)
    const above = before.all.findLastIndex((row, index) => index < was && this.at(row.key))
    const from = this.indexOf(before.all[above]?.key)
    const below = before.all.find((row, index) => index > was && this.at(row.key))
    const to = below ? this.indexOf(below.key) : this.all.length
    const isFileLeft = this.at(fileKey(gone.path)) !== undefined
    const wanted = isFileLeft ? Math.max(from + 1, Math.min(from + was - above, to - 1)) : to
    const row = this.all[wanted]
    if (isFileLeft) return (row?.path === gone.path ? row : this.all.findLast(({ path }) => path === gone.path))?.key
    return (row ?? this.all.findLast(({ type }) => type === 'file'))?.key
  }
}
