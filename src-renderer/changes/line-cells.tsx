import type { ReactElement } from 'react'
import { countOf } from '../../src-shared/count-of.ts'
import { Code, SHOWN_LENGTH } from './code.tsx'
import { showWholeLine } from './file-actions.ts'
import type { Line, Side } from './lines.ts'
import { useFromReading, useReading } from './reading.ts'
import type { RowOf } from './rows.ts'

const SIGNS = { added: '+', removed: '−', same: '' }
const SPOKEN = { added: 'Added line', removed: 'Removed line', same: 'Line' }

/** With `half`, it is one side of the split view. */
function LineCell({ row, line, half }: { row: RowOf<'lines'>; line?: Line; half?: Side }): ReactElement {
  const reading = useReading()
  const sought = useFromReading((state) => state.sought ?? '')
  const isWhole = useFromReading(({ wholeLines }) => wholeLines.has(line?.key ?? ''))
  if (!line) return <div className="line" role="gridcell" data-half={half} data-kind="absent" />
  const hidden = isWhole ? 0 : line.text.length - SHOWN_LENGTH
  // The numbers and the sign are not text, so a copy has only the code.
  return (
    <div
      className="line"
      role="gridcell"
      data-half={half}
      data-kind={line.kind}
      data-commented={row.commented.has(line)}
    >
      <span
        className="line-gutter"
        role="img"
        aria-label={`${SPOKEN[line.kind]} ${line[half ?? 'new'] ?? line.old}`}
        title="Click or drag to comment"
      >
        {half !== 'new' && <span data-number={line.old} />}
        {half !== 'old' && <span data-number={line.new} />}
        <span data-sign={SIGNS[line.kind]} />
      </span>
      <span className="line-code">
        <Code line={line} path={row.path} sought={sought} isWhole={isWhole} />
        {hidden > 0 && (
          <button type="button" className="line-remark" tabIndex={-1} onClick={() => showWholeLine(reading, line.key)}>
            Show {countOf(hidden, 'more character')}
          </button>
        )}
      </span>
    </div>
  )
}

export function LineCells({ row }: { row: RowOf<'lines'> }): ReactElement {
  const isSplit = useFromReading((state) => state.isSplit)
  if (!isSplit) return <LineCell row={row} line={row.new ?? row.old} />
  return (
    <>
      <LineCell row={row} line={row.old} half="old" />
      <LineCell row={row} line={row.new} half="new" />
    </>
  )
}
