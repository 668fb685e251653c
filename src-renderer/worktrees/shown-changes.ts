import { core } from '../core/connection.ts'
import { useWindow } from '../core/store.ts'

function pathsInSight(): string[] {
  const { workspace, sidebarHidden, activeTabId } = useWindow.getState()
  const panes = document.hidden
    ? []
    : (workspace?.panes ?? []).filter(({ tabId }) => !sidebarHidden || tabId === activeTabId)
  return [...new Set(panes.flatMap(({ worktree }) => (worktree && !worktree.gone ? worktree.path : [])))].sort()
}

/** Tells the core which checkouts this window shows, since it counts the changed lines of no others. */
export function followShownChanges(): void {
  let told = '[]'
  const tell = (): void => {
    const paths = pathsInSight()
    if (JSON.stringify(paths) === told) return
    told = JSON.stringify(paths)
    // The next connection tells it again.
    core.call('showChanges', { paths }).catch(() => undefined)
  }
  useWindow.subscribe(tell)
  document.addEventListener('visibilitychange', tell)
  core.listen(({ type }) => {
    if (type !== 'opened') return
    told = '[]'
    tell()
  })
}
