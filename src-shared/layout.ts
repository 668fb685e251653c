export type Direction = 'right' | 'down'

export interface Split {
  id: string
  direction: Direction
  /** The share of the space that `first` has. */
  ratio: number
  first: Layout
  second: Layout
}

/** A pane's id, or a split of two layouts. */
export type Layout = string | Split

/** Where a pane goes: in a new split, to the right of or below another pane. */
export interface Placement {
  beside: string
  direction: Direction
  splitId: string
}

/** Left to right and depth first. */
export function paneIdsOf(layout: Layout): string[] {
  return typeof layout === 'string' ? [layout] : [...paneIdsOf(layout.first), ...paneIdsOf(layout.second)]
}

export function mapPanes(layout: Layout, replace: (paneId: string) => Layout): Layout {
  if (typeof layout === 'string') return replace(layout)
  return { ...layout, first: mapPanes(layout.first, replace), second: mapPanes(layout.second, replace) }
}

export function insertPane(layout: Layout, paneId: string, { beside, direction, splitId }: Placement): Layout {
  return mapPanes(layout, (id) =>
    id === beside ? { id: splitId, direction, ratio: 0.5, first: id, second: paneId } : id,
  )
}

/** Undefined when that was the only pane. */
export function removePane(layout: Layout, paneId: string): Layout | undefined {
  if (typeof layout === 'string') return layout === paneId ? undefined : layout
  const first = removePane(layout.first, paneId)
  const second = removePane(layout.second, paneId)
  return first !== undefined && second !== undefined ? { ...layout, first, second } : (first ?? second)
}

export function hasSplit(layout: Layout, splitId: string): boolean {
  if (typeof layout === 'string') return false
  return layout.id === splitId || hasSplit(layout.first, splitId) || hasSplit(layout.second, splitId)
}

export function withRatio(layout: Layout, splitId: string, ratio: number): Layout {
  if (typeof layout === 'string') return layout
  if (layout.id === splitId) return { ...layout, ratio }
  return { ...layout, first: withRatio(layout.first, splitId, ratio), second: withRatio(layout.second, splitId, ratio) }
}

export type Side = 'left' | 'right' | 'up' | 'down'
type Span = [start: number, end: number]
type Area = Record<Direction, Span>

function areasOf(layout: Layout, area: Area): [string, Area][] {
  if (typeof layout === 'string') return [[layout, area]]
  const [start, end] = area[layout.direction]
  const cut = start + (end - start) * layout.ratio
  return [
    ...areasOf(layout.first, { ...area, [layout.direction]: [start, cut] }),
    ...areasOf(layout.second, { ...area, [layout.direction]: [cut, end] }),
  ]
}

/** The pane that shares the longest edge with `paneId` on that side. */
export function neighbourOf(layout: Layout, paneId: string, side: Side): string | undefined {
  const areas = new Map(areasOf(layout, { right: [0, 1], down: [0, 1] }))
  const own = areas.get(paneId)
  if (!own) return undefined
  const [along, across] =
    side === 'left' || side === 'right' ? (['right', 'down'] as const) : (['down', 'right'] as const)
  const forward = side === 'right' || side === 'down'
  let best: { id?: string; shared: number } = { shared: 0 }
  for (const [id, area] of areas) {
    const touches = forward ? area[along][0] === own[along][1] : area[along][1] === own[along][0]
    const shared = Math.min(area[across][1], own[across][1]) - Math.max(area[across][0], own[across][0])
    if (touches && shared > best.shared) best = { id, shared }
  }
  return best.id
}
