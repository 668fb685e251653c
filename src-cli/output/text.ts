import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { BUNDLES } from '../../src-main/system/bundles.ts'
import { withTilde } from '../../src-shared/paths.ts'

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34 }
const GAP = '  '
const NARROWEST_COLUMN = 12
/** Latin letters and common punctuation. */
const ONE_CELL_EACH = /^[ -~\u00ae-\u02ff\u2010-\u2027]*$/

export type Style = keyof typeof STYLES
export type Cell = string | { text: string; style?: Style }

/** A folder's name can hold an escape sequence, which must reach the terminal as text. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`)
}

/** As `printable`, keeping line breaks and tabs. */
export function printableLines(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\n\t]+/g, printable)
}

export function shortPath(path: string): string {
  return withTilde(path, homedir())
}

/** Only on a terminal, where Node also heeds NO_COLOR and TERM=dumb. */
export function styled(style: Style | undefined, text: string): string {
  const isOn = style !== undefined && text !== '' && process.stdout.isTTY && process.stdout.hasColors()
  return isOn ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text
}

function stringWidth(text: string): number {
  if (ONE_CELL_EACH.test(text)) return text.length
  return (createRequire(import.meta.url)(BUNDLES.textWidth) as typeof import('./text-width.ts')).measure(text)
}

function cutTo(text: string, width: number): string {
  if (stringWidth(text) <= width) return text
  const parts = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment)
  // The end of a path says more than its beginning.
  const isPath = /^[~/]/.test(text)
  while (stringWidth(parts.join('')) >= width) parts.splice(isPath ? 0 : -1, 1)
  return isPath ? `…${parts.join('')}` : `${parts.join('')}…`
}

/** On a terminal the `flexible` columns are cut short, so that no row wraps. A pipe gets everything. */
export function table(rows: Cell[][], flexible: number[] = []): string {
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === 'string' ? { text: printable(cell) } : { ...cell, text: printable(cell.text) })),
  )
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, stringWidth(row[column]?.text ?? '')), 0),
  )
  const widthOf = (column: number): number => widths[column] ?? 0
  const room = (process.stdout.isTTY && process.stdout.columns) || Infinity
  for (let over = widths.reduce((sum, width) => sum + width + GAP.length, 0) - room; over > 0; over--) {
    const [widest] = flexible.toSorted((one, other) => widthOf(other) - widthOf(one))
    if (widest === undefined || widthOf(widest) <= NARROWEST_COLUMN) break
    widths[widest] = widthOf(widest) - 1
  }
  const draw = ({ text, style }: Exclude<Cell, string>, column: number): string => {
    const shown = cutTo(text, widthOf(column))
    return styled(style, shown) + ' '.repeat(widthOf(column) - stringWidth(shown))
  }
  return cells.map((row) => row.map(draw).join(GAP).trimEnd()).join('\n')
}

export function heading(...titles: string[]): Cell[] {
  return titles.map((text) => ({ text, style: 'bold' }))
}
