import { useEffect, useMemo, useRef, type ReactElement } from 'react'
import { FindFrame } from '../ui/find-frame.tsx'
import { patternOf } from './code.tsx'
import { stepTo } from './moves.ts'
import { useFromReading, useReading } from './reading.ts'
import type { Row } from './rows.ts'
import { useFocus } from './use-focus.ts'

/** It counts lines, in the files that are not folded. The view fetches them all while there is text to find. */
export function Find(): ReactElement {
  const reading = useReading()
  const field = useRef<HTMLInputElement>(null)
  useFocus('find', field)
  const sought = useFromReading((state) => state.sought ?? '')
  const rows = useFromReading((state) => state.rows)
  const current = useFromReading((state) => state.rows.at(state.cursor))
  const found = useMemo(() => {
    const pattern = patternOf(sought)
    const holds = (row: Row): boolean =>
      row.type === 'lines' && [row.old, row.new].some((line) => line && line.text.search(pattern) >= 0)
    return new Set(sought === '' ? [] : rows.all.filter(holds))
  }, [rows, sought])
  const step = (direction: 'previous' | 'next'): void =>
    stepTo(reading, direction === 'next' ? 1 : -1, (row) => found.has(row))

  // Once for each text, so that later edits do not move the cursor.
  const wentTo = useRef(sought)
  useEffect(() => {
    if (wentTo.current === sought || (sought !== '' && found.size === 0)) return
    wentTo.current = sought
    if (!current || !found.has(current)) step('next')
  })

  const isLoading = rows.all.some(({ type }) => type === 'pending')
  const place = current ? [...found].indexOf(current) + 1 : 0
  const count = place > 0 ? `${place} of ${found.size}` : `${found.size} found`
  return (
    <FindFrame
      label="Changes"
      field={field}
      text={sought}
      enterGoes="next"
      onText={(text) => reading.set({ sought: text })}
      onStep={step}
      onClose={() => reading.set({ sought: undefined, toFocus: 'diff' })}
    >
      <output data-missing={found.size === 0 && !isLoading}>
        {sought && (isLoading ? `${count}…` : found.size === 0 ? 'No results' : count)}
      </output>
    </FindFrame>
  )
}
