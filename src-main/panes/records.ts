import { NameAuthority } from '../conversations/authority.ts'
import type { Store } from '../store/store.ts'
import { WorktreeTable } from '../worktrees/table.ts'
import { PaneTable } from './pane-table.ts'
import { RecentFolders } from './recent-folders.ts'
import { TabTable } from './tab-table.ts'

/** All that is saved. Whatever changes inside one `store.transact` commits together. */
export interface Records {
  store: Store
  names: NameAuthority
  panes: PaneTable
  tabs: TabTable
  recentFolders: RecentFolders
  worktrees: WorktreeTable
}

export function recordsIn(store: Store): Records {
  return {
    store,
    names: new NameAuthority(store),
    panes: new PaneTable(store),
    tabs: new TabTable(store),
    recentFolders: new RecentFolders(store),
    worktrees: new WorktreeTable(store),
  }
}
