import type { InputArea } from '../../../src-host/host.ts'

const BAR = '┃'
const PADDING = 3
/** A sidebar can share the box's rows, so only their beginnings are read. */
const READ_COLUMNS = 16
const PLACEHOLDER = /^Ask anything[….]/
const BLANK_THEN_MODE = /^\n(\n.+)*$/

/** Until it has loaded, its screen has at most a line that says what it is waiting for. */
export function showsLoading({ rows }: InputArea): boolean {
  return rows.filter((row) => row !== '').length <= 1
}

export function hidesBox({ rows, row }: InputArea): boolean {
  return rows[row]?.includes(BAR) !== true
}

/**
 * The input box is a bar beside a blank row, the text, another blank row and the name of the mode. In a narrow pane the
 * placeholder and the mode each take several rows.
 */
export function showsDraft({ rows, row, column }: InputArea): boolean {
  const bar = rows[row]?.indexOf(BAR) ?? -1
  if (bar === -1) return false
  if (column > bar + PADDING || rows[row - 2]?.[bar] === BAR) return true
  const end = rows.findIndex((line, index) => index > row && line[bar] !== BAR)
  const box = rows
    .slice(row, end === -1 ? undefined : end)
    .map((line) => line.slice(bar + 1, bar + READ_COLUMNS).trim())
  if (PLACEHOLDER.test(box.join(' '))) return false
  return !BLANK_THEN_MODE.test(box.join('\n').trimEnd()) || box[2]?.startsWith('Shell') === true
}
