import { parse, type Info } from 'csv-parse/sync'
import { stringify } from 'csv-stringify/sync'
import { OWN_SOURCES, readRow, type RawRow, type Row } from './rows.ts'

const COLUMNS = ['provider', 'sessionId', 'name', 'source', 'renamedAt'] as const
const REQUIRED = 3
const DELIMITERS = [',', ';', '\t', '|']

/** A spreadsheet would run these as formulas. An apostrophe before them is included, so that adding one can be undone. */
const FORMULA = /^'*[=+\-@]/

const simplify = (heading: string): string => heading.toLowerCase().replace(/[^a-z]/g, '')

export function writeCsv(rows: Partial<Record<keyof RawRow, string>>[]): string {
  const cells = rows.map((row) =>
    COLUMNS.map((column) => row[column] ?? '').map((cell) => (FORMULA.test(cell) ? `'${cell}` : cell)),
  )
  // Without the BOM, Excel reads UTF-8 as the system's legacy encoding.
  return stringify([[...COLUMNS], ...cells], { bom: true, record_delimiter: '\r\n', quoted_match: /[;\t|]/ })
}

/** The header may come after a title or empty rows, and it tells which delimiter the file uses. */
function findHeader(lines: string[]): { line: number; delimiter: string } {
  const required = COLUMNS.slice(0, REQUIRED)
  let nearMiss: string | undefined
  for (const [line, text] of lines.entries()) {
    for (const delimiter of DELIMITERS) {
      const headings = text.split(delimiter).map(simplify)
      const missing = required.filter((column) => !headings.includes(simplify(column)))
      if (missing.length === 0) return { line, delimiter }
      if (missing.length === 1) nearMiss ??= `its header on line ${line + 1} has no column called ${missing.join()}`
    }
  }
  throw new Error(nearMiss ?? `it is neither JSON nor a CSV with the columns ${required.join(', ')}`)
}

export function readCsvRows(text: string): Row[] {
  const lines = text.split(/\r\n?|\n/)
  const { line, delimiter } = findHeader(lines)
  const options = { delimiter, info: true, relax_column_count: true, relax_quotes: true, ltrim: delimiter !== '\t' }
  // The lines above the header are blanked, not dropped, so that line numbers stay the file's own.
  const table = lines.fill('', 0, line).join('\n')
  const parsed = parse(table, options) as unknown as { record: string[]; info: Info }[]
  const [header, ...rows] = parsed.filter(({ record }) => record.some((cell) => cell.trim() !== ''))
  const headings = header?.record.map(simplify) ?? []
  const repeated = COLUMNS.find((column) => headings.filter((heading) => heading === simplify(column)).length > 1)
  if (repeated) throw new Error(`it has two columns called ${repeated}`)

  return rows.flatMap(({ record, info }) => {
    const where = `line ${info.lines}`
    if (record.map(simplify).join() === headings.join()) return []
    if (record.slice(headings.length).some((cell) => cell.trim() !== '')) {
      return { where, problem: `It has more cells than the header. Put quotes round a name that holds "${delimiter}".` }
    }
    const cellOf = (column: string): string | undefined => {
      const cell = record[headings.indexOf(simplify(column))]?.trim()
      return cell?.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell
    }
    return readRow(where, Object.fromEntries(COLUMNS.map((column) => [column, cellOf(column)])), OWN_SOURCES)
  })
}
