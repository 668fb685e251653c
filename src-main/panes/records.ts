import { NameAuthority } from '../conversations/authority.ts'
import type { Store } from '../store/store.ts'
import { ReviewNotes } from '../worktrees/review/notes.ts'
import { WorktreeTable } from '../worktrees/table.ts'
import { PaneTable } from './pane-table.ts'
import { RecentFolders } from './recent-folders.ts'
import { TabTable } from './tab-table.ts'
import { TrustedFolders } from './trusted-folders.ts'

/** All that is saved. Whatever changes inside one `store.transact` commits together. */
export interface Records {
  store: Store
  names: NameAuthority
  panes: PaneTable
  tabs: TabTable
  recentFolders: RecentFolders
  trustedFolders: TrustedFolders
  worktrees: WorktreeTable
  reviewNotes: ReviewNotes
}

export function recordsIn(store: Store): Records {
  const [panes, worktrees] = [new PaneTable(store), new WorktreeTable(store)]
  return {
    store,
    names: new NameAuthority(store),
    panes,
    tabs: new TabTable(store, panes),
    recentFolders: new RecentFolders(store),
    trustedFolders: new TrustedFolders(store),
    worktrees,
    reviewNotes: new ReviewNotes(store, worktrees),
  }
}
