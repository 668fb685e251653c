import type { Pane, Tab, Workspace } from './model.ts'

interface Item {
  id: string
}

interface ListChange<T extends Item> {
  /** Those that are new or differ, whole. */
  changed: T[]
  /** Every id, if any has come, gone or moved. */
  order?: string[]
}

/** What a workspace has that the last one sent to the same client did not. A part that is the same is left out. */
export interface WorkspaceChange {
  revision: number
  panes?: ListChange<Pane>
  tabs?: ListChange<Tab>
  rest?: Omit<Workspace, 'revision' | 'panes' | 'tabs'>
}

/** Each item's JSON by its id, in order. */
type SentList = Map<string, string>

const asSent = (items: Item[]): SentList => new Map(items.map((item) => [item.id, JSON.stringify(item)]))

function listChange<T extends Item>(before: SentList, now: SentList, items: T[]): ListChange<T> | undefined {
  const changed = items.filter(({ id }) => before.get(id) !== now.get(id))
  const isInOrder = before.size === items.length && [...before.keys()].every((id, place) => id === items[place]?.id)
  if (!isInOrder) return { changed, order: items.map(({ id }) => id) }
  return changed.length > 0 ? { changed } : undefined
}

/** What one client has been sent. It is kept as JSON, which is all that the client sees, and which nothing can alter. */
export class SentWorkspace {
  #panes: SentList = new Map()
  #tabs: SentList = new Map()
  #rest = ''

  constructor(workspace: Workspace) {
    this.changeTo(workspace)
  }

  /** Undefined if the client would see no difference. */
  changeTo({ revision, panes, tabs, ...rest }: Workspace): WorkspaceChange | undefined {
    const [panesNow, tabsNow, restNow] = [asSent(panes), asSent(tabs), JSON.stringify(rest)]
    const parts = {
      panes: listChange(this.#panes, panesNow, panes),
      tabs: listChange(this.#tabs, tabsNow, tabs),
      rest: restNow === this.#rest ? undefined : rest,
    }
    ;[this.#panes, this.#tabs, this.#rest] = [panesNow, tabsNow, restNow]
    return Object.values(parts).some(Boolean) ? { revision, ...parts } : undefined
  }
}

function changedList<T extends Item>(items: T[], change: ListChange<T> | undefined): T[] {
  if (!change) return items
  const byId = new Map([...items, ...change.changed].map((item) => [item.id, item]))
  return change.order?.flatMap((id) => byId.get(id) ?? []) ?? [...byId.values()]
}

/** What has not changed stays the same object, so that what draws it is not drawn again. */
export function applyChange({ panes, tabs, ...rest }: Workspace, change: WorkspaceChange): Workspace {
  return {
    ...(change.rest ?? rest),
    revision: change.revision,
    panes: changedList(panes, change.panes),
    tabs: changedList(tabs, change.tabs),
  }
}
