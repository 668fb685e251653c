import type { Virtualizer, VirtualItem } from '@tanstack/react-virtual'
import { useLayoutEffect, useRef } from 'react'
import { useFromReading, useReading, type Alignment, type Anchor } from './reading.ts'
import { DRAFT_KEY, type Rows } from './rows.ts'

/** Of a file's heading, which also covers the top of the view. */
export const HEADING_HEIGHT = 34
/** Kept in sight beyond the cursor. */
const MARGIN = 40

function anchorFor(item: VirtualItem, alignment: Alignment, isHeading: boolean, view: HTMLElement): Anchor {
  const { scrollTop, clientHeight } = view
  const key = String(item.key)
  const above = isHeading ? 0 : HEADING_HEIGHT + MARGIN
  const [isAbove, isBelow] = [item.start - above < scrollTop, item.end + MARGIN > scrollTop + clientHeight]
  if (alignment === 'top') return { key, edge: 'start', offset: 0 }
  if (!isAbove && !isBelow) return { key, edge: 'start', offset: scrollTop - item.start }
  if (alignment === 'middle') return { key, edge: 'start', offset: -Math.round(clientHeight / 3) }
  if (isAbove || item.size + above + MARGIN > clientHeight) return { key, edge: 'start', offset: -above }
  return { key, edge: 'end', offset: MARGIN - clientHeight }
}

/**
 * Holds one row still while others load, change or are measured, and meets requests to reveal one.
 * It returns the view's handler for scrolling.
 */
export function usePlace(list: Virtualizer<HTMLDivElement, Element>, rows: Rows): () => void {
  const reading = useReading()
  const toReveal = useFromReading((state) => state.toReveal)
  /** The last scroll that was not the user's. */
  const applied = useRef({ wanted: NaN, height: NaN, top: NaN })
  const itemOf = (key: string | undefined): VirtualItem | undefined => list.measurementsCache[rows.indexOf(key)]

  const noteSight = ({ scrollTop, clientHeight }: HTMLElement): void => {
    const indexAt = (offset: number): number => list.getVirtualItemForOffset(offset)?.index ?? 0
    const [top, under] = [indexAt(scrollTop), indexAt(scrollTop + HEADING_HEIGHT)]
    const [first, last] = [rows.all[top]?.type === 'file' ? top : under, indexAt(scrollTop + clientHeight - 1)]
    reading.inSight = [first, last]
    const at = rows.indexOf(reading.state.cursor)
    const currentPath = rows.all[first <= at && at <= last ? at : first]?.path
    if (currentPath !== reading.state.currentPath) reading.set({ currentPath })
  }

  useLayoutEffect(() => {
    const view = list.scrollElement
    if (!view) return
    const asked = itemOf(toReveal?.key)
    if (toReveal && asked) {
      const isHeading = rows.all[asked.index]?.type === 'file'
      reading.anchor = anchorFor(asked, toReveal.alignment, isHeading, view)
      applied.current.wanted = NaN
    }
    if (toReveal && toReveal === reading.state.toReveal) reading.set({ toReveal: undefined })
    const { anchor } = reading
    const wanted = anchor ? (itemOf(anchor.key)?.[anchor.edge] ?? NaN) + anchor.offset : NaN
    const hasMoved = wanted !== applied.current.wanted || view.scrollHeight !== applied.current.height
    if (hasMoved && !Number.isNaN(wanted)) {
      if (Math.abs(view.scrollTop - wanted) >= 1) view.scrollTop = wanted
      applied.current = { wanted, height: view.scrollHeight, top: view.scrollTop }
    }
    noteSight(view)
  })

  return () => {
    const view = list.scrollElement
    if (!view || view.scrollTop === applied.current.top) return
    noteSight(view)
    const [first, last] = reading.inSight
    const seen = rows.all.slice(first, last + 1)
    // What the user works on is what must not move. A file that is still to load is about to change its size.
    const own = [DRAFT_KEY, reading.state.cursor].map((key) => rows.at(key)).filter((row) => row && seen.includes(row))
    const item = itemOf(([...own, ...seen].find((row) => row?.type !== 'pending') ?? seen[0])?.key)
    reading.anchor = item && { key: String(item.key), edge: 'start', offset: view.scrollTop - item.start }
    applied.current = { wanted: view.scrollTop, height: view.scrollHeight, top: NaN }
  }
}
