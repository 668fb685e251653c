import { paneIdsOf, type Direction, type Layout, type Side, type Split } from './layout.ts'

/** Pixels across and down. */
export type Extent = Record<Direction, number>

/** Room for a pane's header, and for some twenty columns and four rows. */
export const MIN_PANE: Extent = { right: 200, down: 120 }

/** The most panes that a line in that direction passes through. */
function panesAlong(layout: Layout, direction: Direction): number {
  if (typeof layout === 'string') return 1
  const [first, second] = [panesAlong(layout.first, direction), panesAlong(layout.second, direction)]
  return layout.direction === direction ? first + second : Math.max(first, second)
}

export function hasRoom(layout: Layout, direction: Direction, extent: Extent): boolean {
  return panesAlong(layout, direction) * MIN_PANE[direction] <= extent[direction]
}

/** Gives the panes of each row one width, and those of each column one height. */
export function evened(layout: Layout): Layout {
  if (typeof layout === 'string') return layout
  const ratio = panesAlong(layout.first, layout.direction) / panesAlong(layout, layout.direction)
  return { ...layout, ratio, first: evened(layout.first), second: evened(layout.second) }
}

/** The least that each side of a split may have. Where there is too little for all, they go short alike. */
export function leastSizes(split: Split, extent: Extent): [first: number, second: number] {
  const { direction, first, second } = split
  const each = Math.min(MIN_PANE[direction], extent[direction] / panesAlong(split, direction))
  return [each * panesAlong(first, direction), each * panesAlong(second, direction)]
}

function allowedRatio(split: Split, extent: Extent, wanted: number): number {
  const [first, second] = leastSizes(split, extent)
  const length = extent[split.direction]
  return Math.min(Math.max(wanted, first / length), 1 - second / length)
}

export function extentsOf({ direction, ratio }: Split, extent: Extent): [first: Extent, second: Extent] {
  const part = (share: number): Extent => ({ ...extent, [direction]: extent[direction] * share })
  return [part(ratio), part(1 - ratio)]
}

/** The layout as a window of that size shows it. What is saved stays, since another window may have the room. */
export function fitted(layout: Layout, extent: Extent): Layout {
  if (typeof layout === 'string') return layout
  const split = { ...layout, ratio: allowedRatio(layout, extent, layout.ratio) }
  const [first, second] = extentsOf(split, extent)
  return { ...split, first: fitted(split.first, first), second: fitted(split.second, second) }
}

/** The splits that hold a pane, innermost first. */
function splitsAround(layout: Layout, paneId: string, extent: Extent): { split: Split; extent: Extent }[] {
  if (typeof layout === 'string' || !paneIdsOf(layout).includes(paneId)) return []
  const [first, second] = extentsOf(layout, extent)
  return [
    ...splitsAround(layout.first, paneId, first),
    ...splitsAround(layout.second, paneId, second),
    { split: layout, extent },
  ]
}

/** Moves the divider after a pane, or the one before the last pane, as tmux does. Undefined when it has neither. */
export function movedDivider(
  layout: Layout,
  extent: Extent,
  { paneId, side, pixels }: { paneId: string; side: Side; pixels: number },
): { splitId: string; ratio: number } | undefined {
  const direction = side === 'left' || side === 'right' ? 'right' : 'down'
  const around = splitsAround(fitted(layout, extent), paneId, extent).filter(
    ({ split }) => split.direction === direction,
  )
  const found = around.find(({ split }) => paneIdsOf(split.first).includes(paneId)) ?? around[0]
  if (!found) return undefined
  const step = (side === direction ? pixels : -pixels) / found.extent[direction]
  return { splitId: found.split.id, ratio: allowedRatio(found.split, found.extent, found.split.ratio + step) }
}
