import type { Span } from '../../src-shared/search-terms.ts'
import { openInEditor } from '../actions/editor.ts'
import { madeVisible } from '../chat/visible.ts'
import { showBriefly, showNotice } from '../window/state.ts'
import type { ChangedFile } from '../core/changes-listing.ts'
import { goToFile, lineIn } from './moves.ts'
import type { Discard, Reading } from './reading.ts'
import { fileKey, type RowOf } from './rows.ts'

/** From each end of a gap. */
const REVEALED_LINES = 20
const ALL_LINES: Span = [1, Infinity]

export function headingOf(reading: Reading, path: string | undefined): RowOf<'file'> | undefined {
  const row = path === undefined ? undefined : reading.state.rows.at(fileKey(path))
  return row?.type === 'file' ? row : undefined
}

export function setFolded(reading: Reading, { path, viewed }: ChangedFile, isFolded: boolean): void {
  reading.reshape({ folds: new Map(reading.state.folds).set(path, { isFolded, viewed }) })
  if (isFolded) reading.goTo(fileKey(path))
}

/** Marking a file folds it, and goes on to the next that is still to be read. */
export async function toggleViewed(reading: Reading, { path, version, viewed: was }: ChangedFile): Promise<void> {
  const { listing } = reading
  const { core, cwd, store } = listing
  const show = (viewed: true | undefined): void =>
    listing.amend(({ files }) => ({ files: files.map((file) => (file.path === path ? { ...file, viewed } : file)) }))
  const folds = new Map(reading.state.folds)
  folds.delete(path)
  reading.reshape({ folds })
  show(was ? undefined : true)
  const { files } = reading.state
  const next = files.slice(files.findIndex((file) => file.path === path)).find(({ viewed }) => !viewed)
  reading.goTo(fileKey(next?.path ?? path), was ? 'nearest' : 'top')
  const uncommitted = store.getState().review?.uncommitted
  try {
    await core.call('markViewed', { cwd, uncommitted, path, version: was ? undefined : version })
  } catch (error) {
    show(was)
    throw error
  }
}

async function reveal(reading: Reading, path: string, spans: Span[]): Promise<void> {
  const { diffs } = reading
  const { revealed } = reading.state
  reading.reshape({ revealed: new Map(revealed).set(path, [...(revealed.get(path) ?? []), ...spans]) })
  if (!diffs.of(path)?.isWhole) await diffs.load(path, { wholeFile: true, unfold: true })
  if (!diffs.of(path)?.isWhole && !diffs.of(path)?.error) showBriefly('This file is too large to show more of.')
}

export function openGap(reading: Reading, { path, key, hidden: [first, last] }: RowOf<'gap'>): Promise<void> {
  const { rows } = reading.state
  const [top, bottom]: [Span, Span] = [
    [first, first + REVEALED_LINES - 1],
    [last - REVEALED_LINES + 1, last],
  ]
  const isLast = rows.all[rows.indexOf(key) + 1]?.type !== 'lines'
  const within = ([from, to]: Span): Span => [Math.max(from, first), Math.min(to, last)]
  return reveal(reading, path, (isLast ? [top] : first === 1 ? [bottom] : [top, bottom]).map(within))
}

export async function toggleWholeFile(reading: Reading, file: ChangedFile): Promise<void> {
  const { revealed } = reading.state
  if (revealed.get(file.path)?.includes(ALL_LINES))
    return reading.reshape({ revealed: new Map(revealed).set(file.path, []) })
  setFolded(reading, file, false)
  await reveal(reading, file.path, [ALL_LINES])
}

export function takeOffer({ diffs }: Reading, { path, offer }: RowOf<'note'>): Promise<void> {
  return diffs.load(path, offer === 'Show' ? { unfold: true } : {})
}

export function showWholeLine(reading: Reading, key: string): void {
  reading.set({ wholeLines: new Set(reading.state.wholeLines).add(key) })
}

/** In the file as it is now: the cursor's line, the one after a removed line, or else the first change. */
function lineToEdit(reading: Reading, path: string): number | undefined {
  const row = reading.cursorRow?.path === path ? reading.cursorRow : undefined
  if (row?.type === 'comment' && row.comment.side === 'new') return row.comment.firstLine
  const lines = reading.diffs.of(path)?.lines ?? []
  const line = row?.type === 'lines' ? lineIn(row, 'new') : lines.find(({ kind }) => kind !== 'same')
  const from = line ? lines.slice(lines.indexOf(line)) : []
  return (from.find((one) => one.new) ?? lines.findLast((one) => one.new))?.new
}

export function edit(reading: Reading, { path, status }: ChangedFile): void {
  const { core, cwd } = reading.listing
  if (status === 'deleted') showBriefly('This file has been deleted.')
  else openInEditor(core, { cwd, path, line: lineToEdit(reading, path) })
}

export function discard(reading: Reading, { path, from, version }: ChangedFile): Promise<void> {
  const { core, cwd, store } = reading.listing
  const uncommitted = store.getState().review?.uncommitted
  return reading.inOrder(async () => {
    const { undoId } = await core.call('discardFile', { cwd, uncommitted, path, from, version })
    const discarded = { path, undoId }
    reading.set({ discards: [...reading.state.discards, discarded] })
    showNotice(`Discarded the changes to ${madeVisible(path)}.`, () => undoDiscard(reading, discarded))
  })
}

/** The latest, unless one is given. So a discard can still be taken back when its notice has gone. */
export function undoDiscard(reading: Reading, discarded?: Discard): Promise<void> {
  return reading.inOrder(() => bringBack(reading, discarded ?? reading.state.discards.at(-1)))
}

async function bringBack(reading: Reading, discarded: Discard | undefined): Promise<void> {
  if (!discarded || !reading.state.discards.includes(discarded)) return showBriefly('There is no discard to undo.')
  const { core, cwd, store } = reading.listing
  const { path, undoId } = discarded
  reading.set({ discards: reading.state.discards.filter((one) => one !== discarded) })
  await core.call('undoDiscard', { cwd, undoId }).catch((error: unknown) => {
    // It can be tried again, and does not stand in the way of the earlier ones.
    reading.set({ discards: [discarded, ...reading.state.discards] })
    throw error
  })
  showBriefly(`Brought back the changes to ${madeVisible(path)}.`)
  const uncommitted = store.getState().review?.uncommitted
  const { files } = await core.call('review', { cwd, uncommitted })
  reading.listing.amend((review) => (review.uncommitted === uncommitted ? { files } : {}))
  if (headingOf(reading, path)) goToFile(reading, path)
}
