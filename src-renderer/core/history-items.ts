import type { Project } from '../../src-shared/history.ts'
import type { Conversation } from '../../src-shared/model.ts'

export const PAGE_SIZE = 25
/** How many conversations a project shows until it is expanded. */
const SHOWN_AT_FIRST = 4

/** One page of a project, or with no project, of the search results. */
export interface PageAddress {
  project?: string
  page: number
}

export function keyOf({ project, page }: PageAddress): string {
  return `${page} ${project ?? ''}`
}

export type Item =
  | { type: 'heading'; project: string; canExpand: boolean; isExpanded: boolean }
  | ({ type: 'conversation'; place: number } & PageAddress)
  | { type: 'more'; project: string; hidden: number }

function rowsOf(count: number, project?: string): Item[] {
  return Array.from({ length: count }, (_, index) => {
    return { type: 'conversation', project, page: Math.floor(index / PAGE_SIZE), place: index % PAGE_SIZE }
  })
}

/** The list is laid out from counts alone, so that only the rows in sight need be fetched. */
export function groupedItems(projects: Project[], expanded: ReadonlySet<string> | 'all'): Item[] {
  return projects.flatMap(({ project, total }): Item[] => {
    // A row that says "1 more" could have been that one.
    const canExpand = total > SHOWN_AT_FIRST + 1 && expanded !== 'all'
    const isExpanded = expanded === 'all' || expanded.has(project)
    const heading: Item = { type: 'heading', project, canExpand, isExpanded }
    if (isExpanded || !canExpand) return [heading, ...rowsOf(total, project)]
    return [heading, ...rowsOf(SHOWN_AT_FIRST, project), { type: 'more', project, hidden: total - SHOWN_AT_FIRST }]
  })
}

export function resultItems(total: number): Item[] {
  return rowsOf(total)
}

export type Pages = ReadonlyMap<string, Conversation[]>

export function conversationAt(item: Item | undefined, pages: Pages): Conversation | undefined {
  return item?.type === 'conversation' ? pages.get(keyOf(item))?.[item.place] : undefined
}

/** What the keyboard's place is kept by while rows move. Undefined for a row that cannot be chosen, or not yet. */
export function idOf(item: Item | undefined, pages: Pages): string | undefined {
  return item?.type === 'more' ? `more ${item.project}` : conversationAt(item, pages)?.handle
}
