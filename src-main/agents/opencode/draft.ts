import type { InputArea } from '../../terminals/input-area.ts'

const BAR = '┃'
const PADDING = 3
/** A sidebar can share the box's rows, so only their beginnings are read. */
const READ_COLUMNS = 16
const PLACEHOLDER = /^Ask anything/

/** The input box is a bar beside a blank row, the text, another blank row and the name of the mode. */
export function showsDraft({ rows, row, column }: InputArea): boolean {
  const bar = rows[row]?.indexOf(BAR) ?? -1
  if (bar === -1) return false
  const inside = (offset: number): string => rows[row + offset]?.slice(bar + 1, bar + READ_COLUMNS).trim() ?? ''
  const isOneLine = rows[row - 2]?.[bar] !== BAR && rows[row + 3]?.[bar] !== BAR
  const isBlank = inside(0) === '' || PLACEHOLDER.test(inside(0))
  return column > bar + PADDING || !isOneLine || !isBlank || inside(2) === 'Shell'
}
