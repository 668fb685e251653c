import type { Line, Side } from './lines.ts'
import type { Reading } from './reading.ts'
import { fileKey, type Row, type RowOf } from './rows.ts'

export type Direction = 1 | -1

/** The line that the cursor is on in that row. */
export function lineIn(row: RowOf<'lines'>, side: Side): Line | undefined {
  return row[side] ?? row.new ?? row.old
}

/** The selected lines, or the cursor's. */
export function selectedLines({ state: { rows, cursor, mark = cursor, side, isSplit } }: Reading): Line[] {
  const ends = [rows.indexOf(cursor), rows.indexOf(mark)]
  const selected = rows.all.slice(Math.min(...ends), Math.max(...ends) + 1).filter((row) => row.type === 'lines')
  const onSide = isSplit ? selected.flatMap((row) => row[side] ?? []) : []
  return onSide.length > 0 ? onSide : selected.flatMap((row) => lineIn(row, side) ?? [])
}

/** Stretches the selection towards a row. It stops at the end of a hunk, so that its lines follow one another. */
export function selectTo(reading: Reading, target: number): void {
  const { rows, cursor, mark = cursor } = reading.state
  let end = rows.indexOf(mark)
  if (rows.all[end]?.type !== 'lines') return
  const step = Math.sign(target - end)
  for (let at = end; at !== target; at += step) {
    const type = rows.all[at + step]?.type
    if (type === 'lines') end = at + step
    else if (type !== 'comment') break
  }
  reading.goTo(rows.all[end]?.key, 'nearest', mark)
}

function nextIndex(reading: Reading, direction: Direction, matches: (row: Row, index: number) => boolean): number {
  const { rows, cursor } = reading.state
  const at = rows.indexOf(cursor)
  const isNext = (row: Row, index: number): boolean => Math.sign(index - at) === direction && matches(row, index)
  return direction === 1 ? rows.all.findIndex(isNext) : rows.all.findLastIndex(isNext)
}

export function extend(reading: Reading, direction: Direction): void {
  const next = nextIndex(reading, direction, ({ type }) => type !== 'comment')
  if (next !== -1) selectTo(reading, next)
}

export function moveBy(reading: Reading, count: number): void {
  const { rows, cursor } = reading.state
  // A held key waits for a file's lines, and does not run past them.
  if (count === 1 && reading.cursorRow?.type === 'pending') return
  reading.goTo(rows.all[Math.max(0, Math.min(rows.all.length - 1, rows.indexOf(cursor) + count))]?.key)
}

export function moveByPage(reading: Reading, direction: Direction): void {
  const [first, last] = reading.place.inSight
  moveBy(reading, direction * Math.max(1, last - first - 2))
}

export function goToFile(reading: Reading, path: string): void {
  reading.goTo(fileKey(path), 'top')
}

export function stepFile(reading: Reading, direction: Direction): void {
  const row = reading.state.rows.all[nextIndex(reading, direction, ({ type }) => type === 'file')]
  if (row) goToFile(reading, row.path)
}

function isChanged(row: Row | undefined): boolean {
  return row?.type === 'lines' && row.old !== row.new
}

export async function stepChange(reading: Reading, direction: Direction): Promise<void> {
  const { all } = reading.state.rows
  const beginsChange = (row: Row, index: number): boolean => {
    if (row.type !== 'lines') return row.type === 'pending' || row.type === 'note' || row.type === 'images'
    let before = index - 1
    while (all[before]?.type === 'comment') before--
    return isChanged(row) && !isChanged(all[before])
  }
  const here = reading.cursorRow
  const row = here?.type === 'pending' ? here : all[nextIndex(reading, direction, beginsChange)]
  if (row?.type !== 'pending') return reading.goTo(row?.key, 'middle')
  if (row === here) reading.goTo(fileKey(row.path))
  await reading.diffs.load(row.path)
  return stepChange(reading, direction)
}

/** Goes round at the end. */
export function stepTo(reading: Reading, direction: Direction, matches: (row: Row) => boolean): void {
  const { all } = reading.state.rows
  const next = all[nextIndex(reading, direction, matches)]
  reading.goTo((next ?? (direction === 1 ? all.find(matches) : all.findLast(matches)))?.key, 'middle')
}

/** After a scroll by the wheel, a key acts on what is in sight and not on a cursor that is far away. */
export function bringCursorIntoSight(reading: Reading): void {
  const { rows, cursor, mark, toReveal } = reading.state
  if (!reading.place.isScrolled || toReveal || mark !== undefined || reading.place.isInSight(rows.indexOf(cursor)))
    return
  reading.set({ cursor: rows.all[reading.place.inSight[0]]?.key })
}
