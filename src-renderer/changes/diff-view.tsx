import { defaultRangeExtractor, useVirtualizer, type Range } from '@tanstack/react-virtual'
import {
  useCallback,
  useEffect,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  type CSSProperties,
  type ReactElement,
} from 'react'
import { useSettings } from '../window/settings.ts'
import { loadHighlighter } from './colours.ts'
import { CommentRow } from './comment-row.tsx'
import './diff-view.css'
import { FileHeading } from './file-heading.tsx'
import { LineCells } from './line-cells.tsx'
import { Gap, Images, Note } from './other-rows.tsx'
import { HEADING_HEIGHT } from './place.ts'
import { pressRow } from './pointer.ts'
import { useFromReading, useReading } from './reading.ts'
import { DRAFT_KEY, fileKey, type Row } from './rows.ts'
import { useFocus } from './use-focus.ts'

const LINE_SPACING = 1.6
const HEIGHTS = { file: HEADING_HEIGHT, gap: 26, note: 48, images: 240, comment: 84 }
/** A longer diff may well come folded. */
const MOST_PENDING_LINES = 200

function guessHeight(row: Row | undefined, lineHeight: number): number {
  if (row?.type === 'pending') return (Math.min(row.lineCount, MOST_PENDING_LINES) + 6) * lineHeight
  return !row || row.type === 'lines' ? lineHeight : HEIGHTS[row.type]
}

function digitsFor(rows: Row[]): number {
  let highest = 999
  for (const row of rows) if (row.type === 'lines') highest = Math.max(highest, row.old?.old ?? 0, row.new?.new ?? 0)
  return String(highest).length
}

function Cells({ row }: { row: Row }): ReactElement {
  switch (row.type) {
    case 'file':
      return <FileHeading row={row} />
    case 'lines':
      return <LineCells row={row} />
    case 'gap':
      return <Gap row={row} />
    case 'note':
      return <Note row={row} />
    case 'images':
      return <Images row={row} />
    case 'comment':
      return <CommentRow row={row} />
    case 'pending':
      return <div role="gridcell" aria-label="Loading" />
  }
}

/** Every file's diff, one after another. Only the rows in sight are in the page. */
export function DiffView(): ReactElement {
  const reading = useReading()
  const rows = useFromReading((state) => state.rows)
  const cursor = useFromReading((state) => state.rows.indexOf(state.cursor))
  const mark = useFromReading((state) => state.rows.indexOf(state.mark))
  const side = useFromReading((state) => state.side)
  const isSplit = useFromReading((state) => state.isSplit)
  const toReveal = useFromReading((state) => state.toReveal)
  const isFinding = useFromReading((state) => Boolean(state.sought))
  const fontSize = useSettings((settings) => settings.values.font.size) - 1
  const lineHeight = Math.round(fontSize * LINE_SPACING)
  const view = useRef<HTMLDivElement>(null)
  const id = useId()
  const headingAbove = useCallback((index: number) => rows.indexOf(fileKey(rows.all[index]?.path ?? '')), [rows])

  // The rule is about the React Compiler, which this build does not use.
  // oxlint-disable-next-line react/incompatible-library
  const list = useVirtualizer({
    count: rows.all.length,
    getScrollElement: () => view.current,
    estimateSize: (index) => guessHeight(rows.all[index], lineHeight),
    getItemKey: useCallback((index: number) => rows.all[index]?.key ?? index, [rows]),
    overscan: 12,
    paddingEnd: 24,
    // The cursor and the editor may have the keyboard, wherever they are.
    rangeExtractor: useCallback(
      (range: Range) => {
        const kept = [headingAbove(range.startIndex), cursor, rows.indexOf(DRAFT_KEY)].filter((index) => index >= 0)
        return [...new Set([...kept, ...defaultRangeExtractor(range)])].sort((one, other) => one - other)
      },
      [rows, cursor, headingAbove],
    ),
  })
  list.shouldAdjustScrollPositionOnItemSizeChange = () => false
  const items = list.getVirtualItems()
  const focus = useFocus('diff', view)

  useLayoutEffect(() => {
    if (toReveal) reading.place.reveal(list, rows, toReveal.key, toReveal.alignment)
    if (toReveal && toReveal === reading.state.toReveal) reading.set({ toReveal: undefined })
    reading.place.hold(list, rows)
    reading.noteCurrentFile()
  })
  const onScroll = (): void => {
    reading.place.noteScroll(list, rows, reading.state.cursor)
    reading.noteCurrentFile()
  }

  const drawn = items.flatMap(({ index }) => rows.all[index] ?? [])
  const hasLines = drawn.some(({ type }) => type === 'lines')
  useEffect(() => {
    const open = (isFinding ? rows.all : drawn).filter((row) => row.type !== 'file')
    reading.diffs.want(open.map(({ path }) => path))
  })
  useEffect(() => () => reading.diffs.want([]), [reading])
  useEffect(() => {
    const frame = hasLines ? requestAnimationFrame(loadHighlighter) : 0
    return () => cancelAnimationFrame(frame)
  }, [hasLines])

  const stuck = headingAbove(list.range?.startIndex ?? 0)
  const digits = useMemo(() => digitsFor(rows.all), [rows])
  return (
    <div
      ref={view}
      className="diff-view"
      role="grid"
      aria-label="Diff"
      aria-multiselectable
      aria-rowcount={rows.all.length}
      aria-activedescendant={items.length > 0 && cursor >= 0 ? `${id}-${cursor}` : undefined}
      tabIndex={0}
      data-split={isSplit}
      data-side={side}
      style={{ '--code-size': `${fontSize}px`, '--code-line': `${lineHeight}px`, '--digits': digits } as CSSProperties}
      // Ahead of the list's own listener, which draws at once.
      onScrollCapture={onScroll}
      {...focus}
    >
      <div role="rowgroup" style={{ height: list.getTotalSize() }}>
        {items.map(({ index, key, start }) => {
          const row = rows.all[index]
          if (!row) return null
          return (
            <div
              key={key}
              ref={list.measureElement}
              id={`${id}-${index}`}
              className="diff-row"
              role="row"
              aria-rowindex={index + 1}
              aria-selected={mark >= 0 && row.type === 'lines' && (index - mark) * (index - cursor) <= 0}
              data-index={index}
              data-type={row.type}
              data-cursor={index === cursor || undefined}
              data-stuck={index === stuck || undefined}
              style={{
                top: index === stuck ? 0 : start,
                height: row.type === 'pending' ? guessHeight(row, lineHeight) : undefined,
              }}
              onMouseDown={(event) => pressRow(reading, row, event)}
            >
              <Cells row={row} />
            </div>
          )
        })}
      </div>
    </div>
  )
}
