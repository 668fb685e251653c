import type { IBuffer } from '@xterm/xterm'
import type { Cell } from './modes.ts'

export interface Grid {
  buffer: IBuffer
  cols: number
  rows: number
}

export type Motion = (grid: Grid, from: Cell) => Cell

/** 0 for the second half of a wide character. */
export function widthAt({ buffer }: Grid, { column, line }: Cell): number {
  return buffer.getLine(line)?.getCell(column)?.getWidth() ?? 1
}

function isBlank({ buffer }: Grid, { column, line }: Cell): boolean {
  return (buffer.getLine(line)?.getCell(column)?.getChars() ?? '').trim() === ''
}

/** The nearest character to a place that may be outside the buffer. */
export function within(grid: Grid, { column, line }: Cell): Cell {
  const clamp = (value: number, count: number): number => Math.max(0, Math.min(value, count - 1))
  const cell = { column: clamp(column, grid.cols), line: clamp(line, grid.buffer.length) }
  return widthAt(grid, cell) === 0 ? { ...cell, column: cell.column - 1 } : cell
}

/** Each character after or before `from`, as far as the buffer goes, and whether a line ends on the way to it. */
function* walk(grid: Grid, from: Cell, step: 1 | -1): Generator<Cell & { isPastBreak: boolean }> {
  const { buffer, cols } = grid
  let isPastBreak = false
  for (let at = from.line * cols + from.column + step; at >= 0 && at < buffer.length * cols; at += step) {
    const cell = { column: at % cols, line: Math.floor(at / cols) }
    if (cell.column === (step > 0 ? 0 : cols - 1))
      isPastBreak = !buffer.getLine(step > 0 ? cell.line : cell.line + 1)?.isWrapped
    if (widthAt(grid, cell) === 0) continue
    yield { ...cell, isPastBreak }
    isPastBreak = false
  }
}

export function byCharacter(step: 1 | -1): Motion {
  return (grid, from) => walk(grid, from, step).next().value ?? from
}

export function byLines(count: (rows: number) => number): Motion {
  return (grid, { column, line }) => within(grid, { column, line: line + count(grid.rows) })
}

/** Words are parted by spaces alone, so that a path or an address is one. */
export const nextWord: Motion = (grid, from) => {
  let hasLeft = isBlank(grid, from)
  for (const cell of walk(grid, from, 1)) {
    hasLeft ||= cell.isPastBreak || isBlank(grid, cell)
    if (hasLeft && !isBlank(grid, cell)) return cell
  }
  return from
}

/** To the next end of a word going forward, or the next start going back. */
export function wordEdge(step: 1 | -1): Motion {
  return (grid, from) => {
    let edge: Cell | undefined
    for (const cell of walk(grid, from, step)) {
      if (edge && (cell.isPastBreak || isBlank(grid, cell))) break
      if (!isBlank(grid, cell)) edge = cell
    }
    return edge ?? from
  }
}

/** A line that has wrapped is still one line. */
export const lineStart: Motion = ({ buffer }, { line }) => {
  while (line > 0 && buffer.getLine(line)?.isWrapped) line--
  return { column: 0, line }
}

export const lineEnd: Motion = (grid, { line }) => {
  while (line + 1 < grid.buffer.length && grid.buffer.getLine(line + 1)?.isWrapped) line++
  let column = grid.cols - 1
  while (column > 0 && isBlank(grid, { column, line })) column--
  return { column, line }
}

export const firstWord: Motion = (grid, from) => {
  const start = lineStart(grid, from)
  return isBlank(grid, start) && !isBlank(grid, lineEnd(grid, from)) ? nextWord(grid, start) : start
}

export const top: Motion = () => ({ column: 0, line: 0 })

/** The end of the text, and not of the empty rows under it. */
export const bottom: Motion = (grid) => {
  let line = grid.buffer.length - 1
  while (line > 0 && grid.buffer.getLine(line)?.translateToString().trim() === '') line--
  return lineEnd(grid, { column: 0, line })
}
