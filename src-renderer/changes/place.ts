import type { Virtualizer, VirtualItem } from '@tanstack/react-virtual'
import type { Span } from '../../src-shared/search-terms.ts'
import { DRAFT_KEY, type Row, type Rows } from './rows.ts'

export type Alignment = 'nearest' | 'top' | 'middle'
type List = Virtualizer<HTMLDivElement, Element>

/** The view is scrolled to `offset` pixels after this edge of a row. */
interface Anchor {
  key: string
  edge: 'start' | 'end'
  offset: number
}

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

/** Where the diff is scrolled to, as a row that is held still while others load, change or are measured. */
export class Place {
  /** The first and last rows that the view shows, by index. */
  inSight: Span = [0, 0]
  /** The user has scrolled since a row was last revealed. */
  isScrolled = false
  #anchor: Anchor | undefined
  /** What the view was last set to. `top` tells the scroll that comes of that from one of the user's. */
  #applied: { view: Element; wanted: number; height: number; top?: number } | undefined

  isInSight(index: number): boolean {
    return this.inSight[0] <= index && index <= this.inSight[1]
  }

  /** The rows have been laid out again. */
  follow(rows: Rows, before: Rows): void {
    const key = rows.successorOf(this.#anchor?.key, before)
    this.#anchor = this.#anchor && key !== undefined ? { ...this.#anchor, key } : undefined
  }

  reveal({ measurementsCache, scrollElement }: List, rows: Rows, key: string, alignment: Alignment): void {
    const item = measurementsCache[rows.indexOf(key)]
    if (!item || !scrollElement) return
    this.#anchor = anchorFor(item, alignment, rows.at(key)?.type === 'file', scrollElement)
    this.#applied = undefined
    this.isScrolled = false
  }

  /** After each drawing, puts the row back where it was. */
  hold(list: List, rows: Rows): void {
    const [view, anchor, applied] = [list.scrollElement, this.#anchor, this.#applied]
    const item = list.measurementsCache[rows.indexOf(anchor?.key)]
    if (view && anchor && item) {
      const [wanted, height] = [item[anchor.edge] + anchor.offset, view.scrollHeight]
      if (view !== applied?.view || wanted !== applied.wanted || height !== applied.height) {
        if (Math.abs(view.scrollTop - wanted) >= 1) view.scrollTop = wanted
        this.#applied = { view, wanted, height, top: view.scrollTop }
      }
    }
    this.#look(list, rows)
  }

  /** After a scroll of the user's, chooses the row to hold: the one that they work on, if that is in sight. */
  noteScroll(list: List, rows: Rows, cursor: string | undefined): void {
    const view = list.scrollElement
    if (!view || view.scrollTop === this.#applied?.top) return
    this.isScrolled = true
    this.#look(list, rows)
    const seen = rows.all.slice(this.inSight[0], this.inSight[1] + 1)
    // A file that is still to load is about to change its size.
    const isSteady = (row: Row | undefined): boolean =>
      row !== undefined && seen.includes(row) && row.type !== 'pending'
    const row = [rows.at(DRAFT_KEY), rows.at(cursor), ...seen].find(isSteady) ?? seen[0]
    const item = list.measurementsCache[rows.indexOf(row?.key)]
    this.#anchor = item && { key: String(item.key), edge: 'start', offset: view.scrollTop - item.start }
    this.#applied = { view, wanted: view.scrollTop, height: view.scrollHeight }
  }

  #look(list: List, rows: Rows): void {
    const { scrollTop = 0, clientHeight = 0 } = list.scrollElement ?? {}
    const indexAt = (offset: number): number => list.getVirtualItemForOffset(scrollTop + offset)?.index ?? 0
    const first = rows.all[indexAt(0)]?.type === 'file' ? indexAt(0) : indexAt(HEADING_HEIGHT)
    this.inSight = [first, indexAt(clientHeight - 1)]
  }
}
