import { insertPane, paneIdsOf, type Direction, type Layout } from './layout.ts'

/** Any smaller and an agent has no room for its input box and a dialog. */
const GRID = { rows: 3, columns: 2 }

function evenly([first = '', ...rest]: Layout[], direction: Direction, newId: () => string): Layout {
  if (rest.length === 0) return first
  return { id: newId(), direction, ratio: 1 / (rest.length + 1), first, second: evenly(rest, direction, newId) }
}

function arranged(lead: string, workers: string[], newId: () => string): Layout {
  const perColumn = Math.ceil(workers.length / Math.ceil(workers.length / GRID.rows))
  const columns = [workers.slice(0, perColumn), workers.slice(perColumn)].filter((column) => column.length > 0)
  return evenly([lead, ...columns.map((column) => evenly(column, 'down', newId))], 'right', newId)
}

/**
 * Puts a lead's new worker beside it, in an even grid with those that are there. Panes of anyone else stay as they
 * are. Undefined when the grid is full.
 */
export function withWorker(
  layout: Layout,
  { lead, workers, added }: { lead: string; workers: string[]; added: string },
  newId: () => string,
): Layout | undefined {
  const present = paneIdsOf(layout).filter((id) => workers.includes(id))
  if (present.length >= GRID.rows * GRID.columns) return undefined
  const team = [lead, ...present]
  const holdsTeam = (part: Layout): boolean => team.every((id) => paneIdsOf(part).includes(id))
  const within = (part: Layout): Layout => {
    if (typeof part === 'string' || paneIdsOf(part).length === team.length)
      return arranged(lead, [...present, added], newId)
    if (holdsTeam(part.first)) return { ...part, first: within(part.first) }
    if (holdsTeam(part.second)) return { ...part, second: within(part.second) }
    return insertPane(part, added, { beside: present.at(-1) ?? lead, direction: 'down', splitId: newId() })
  }
  return within(layout)
}
