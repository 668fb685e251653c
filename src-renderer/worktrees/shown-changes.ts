import { dequal } from 'dequal'
import type { CoreHandle } from '../core/handle.ts'
import { useWindow } from '../window/state.ts'

function pathsInSight({ workspace }: CoreHandle): string[] {
  const { sidebarHidden, activeTabId } = useWindow.getState()
  const panes = document.hidden
    ? []
    : (workspace?.panes ?? []).filter(({ tabId }) => !sidebarHidden || tabId === activeTabId)
  return [...new Set(panes.flatMap(({ worktree }) => (worktree && !worktree.gone ? worktree.path : [])))].sort()
}

/** Tells the core which checkouts this window shows, since it counts the changed lines of no others. */
export function followShownChanges(core: CoreHandle): void {
  let told: string[] = []
  const tell = (): void => {
    const paths = pathsInSight(core)
    if (dequal(paths, told)) return
    told = paths
    // The next connection tells it again.
    core.call('showChanges', { paths }).catch(() => undefined)
  }
  useWindow.subscribe(tell)
  document.addEventListener('visibilitychange', tell)
  core.listen(({ type }) => {
    if (type !== 'opened') return
    told = []
    tell()
  })
}
