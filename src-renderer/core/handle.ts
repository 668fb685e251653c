import { createContext, use } from 'react'
import { createStore, useStore } from 'zustand'
import { CoreConnection } from '../../src-client/connection.ts'
import type { Pane, Tab, Workspace } from '../../src-shared/model.ts'
import { HistoryListing, type HistoryState } from './history-listing.ts'

/** The connection to one core, with that core's workspace and history. */
export class CoreHandle extends CoreConnection {
  readonly store = createStore<{ workspace?: Workspace; connected: boolean }>(() => ({ connected: true }))
  readonly history = new HistoryListing(this)

  constructor() {
    super()
    this.listen((event) => {
      if (event.type === 'closed') this.store.setState({ connected: false })
      if (event.type === 'workspace') this.store.setState({ workspace: event.workspace, connected: true })
    })
  }

  get connected(): boolean {
    return this.store.getState().connected
  }

  get workspace(): Workspace | undefined {
    return this.store.getState().workspace
  }

  pane(paneId: string | undefined): Pane | undefined {
    return this.workspace?.panes.find(({ id }) => id === paneId)
  }

  tab(tabId: string | undefined): Tab | undefined {
    return this.workspace?.tabs.find(({ id }) => id === tabId)
  }
}

export const CoreContext = createContext<CoreHandle | undefined>(undefined)

export function useCore(): CoreHandle {
  const core = use(CoreContext)
  if (!core) throw new Error('This component is outside a CoreContext.')
  return core
}

/** Draws again when the core's workspace, or the state of its connection, changes what `select` returns. */
export function useFromCore<T>(select: (core: CoreHandle) => T): T {
  const core = useCore()
  return useStore(core.store, () => select(core))
}

export function useHomeDirectory(): string {
  return useFromCore((core) => core.workspace?.homeDirectory ?? '')
}

export function useHistory<T>(select: (state: HistoryState) => T): T {
  return useStore(useCore().history.store, select)
}
