import { insertPane, mapPanes, paneIdsOf, removePane, type Layout, type Placement } from './layout.ts'
import type { Name } from './names.ts'

export interface TabState {
  id: string
  layout: Layout
  /** The agent pane whose conversation names the tab. A plain tab has none, until an agent is alone in it. */
  sourcePaneId?: string
  focusedPaneId: string
  /** Only a plain tab of several panes has a text of its own. */
  label?: Name
}

export type IsAgentPane = (paneId: string) => boolean

/** A new tab with this id, or a split of an existing one. */
export type Destination = { newTabId: string } | Placement

export function holds(tab: TabState, paneId: string): boolean {
  return paneIdsOf(tab.layout).includes(paneId)
}

/** The pane that a tab stands for when it is used as a target, and whose title it shows unless it has a label. */
export function leadPaneOf(tab: TabState): string {
  return tab.sourcePaneId ?? paneIdsOf(tab.layout)[0] ?? tab.focusedPaneId
}

/**
 * Whether a rename of the tab is a rename of its lead pane: that pane is alone in it, or the tab is showing the name of
 * that pane's conversation. Otherwise it sets the tab's label.
 */
export function sharesName(tab: TabState, lead: { handle?: string }): boolean {
  return typeof tab.layout === 'string' || (tab.label === undefined && lead.handle !== undefined)
}

export function addPane(tabs: TabState[], paneId: string, to: Destination, isAgent: IsAgentPane): TabState[] {
  if ('newTabId' in to) {
    const sourcePaneId = isAgent(paneId) ? paneId : undefined
    return [...tabs, { id: to.newTabId, layout: paneId, sourcePaneId, focusedPaneId: paneId }]
  }
  return tabs.map((tab) => (holds(tab, to.beside) ? { ...tab, layout: insertPane(tab.layout, paneId, to) } : tab))
}

/** Gives the tab a new layout, and passes on the pointers of a pane that is no longer in it. */
function withLayout(tab: TabState, layout: Layout, isAgent: IsAgentPane): TabState {
  const paneIds = paneIdsOf(layout)
  const sourceLeft = tab.sourcePaneId !== undefined && !paneIds.includes(tab.sourcePaneId)
  const beforeFocused = Math.max(0, paneIdsOf(tab.layout).indexOf(tab.focusedPaneId) - 1)
  return {
    ...tab,
    layout,
    sourcePaneId: sourceLeft || paneIds.length === 1 ? paneIds.find(isAgent) : tab.sourcePaneId,
    focusedPaneId: paneIds.includes(tab.focusedPaneId)
      ? tab.focusedPaneId
      : (paneIds[beforeFocused] ?? tab.focusedPaneId),
  }
}

export function closePane(tabs: TabState[], paneId: string, isAgent: IsAgentPane): TabState[] {
  return tabs.flatMap((tab) => {
    if (!holds(tab, paneId)) return [tab]
    const layout = removePane(tab.layout, paneId)
    return layout === undefined ? [] : [withLayout(tab, layout, isAgent)]
  })
}

export function swapPanes(tabs: TabState[], one: string, other: string, isAgent: IsAgentPane): TabState[] {
  const swapped = (id: string): string => (id === one ? other : id === other ? one : id)
  return tabs.map((tab) =>
    holds(tab, one) || holds(tab, other) ? withLayout(tab, mapPanes(tab.layout, swapped), isAgent) : tab,
  )
}

export function movePane(tabs: TabState[], paneId: string, to: Destination, isAgent: IsAgentPane): TabState[] {
  const from = tabs.find((tab) => holds(tab, paneId))
  if (!from) return tabs
  const rest = removePane(from.layout, paneId)
  if ('newTabId' in to) {
    if (rest === undefined) return tabs
  } else if (holds(from, to.beside)) {
    if (rest === undefined || to.beside === paneId) return tabs
    return tabs.map((tab) => (tab === from ? { ...tab, layout: insertPane(rest, paneId, to) } : tab))
  }
  return addPane(closePane(tabs, paneId, isAgent), paneId, to, isAgent)
}
