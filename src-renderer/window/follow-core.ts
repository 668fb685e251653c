import type { Tab, Workspace } from '../../src-shared/model.ts'
import type { Reveal } from '../../src-shared/protocol.ts'
import type { CoreHandle } from '../core/handle.ts'
import { goToPane, setZoom } from './focus.ts'
import { focusedPaneId, showError, useWindow, type WindowState } from './state.ts'

/** The window's state with nothing in it that names a tab or pane that has gone. */
function fittedTo(state: WindowState, next: Workspace, before: Workspace | undefined): Partial<WindowState> {
  const { tabs, panes } = next
  const oldPosition = before?.tabs.findIndex(({ id }) => id === state.activeTabId) ?? -1
  const activeTab =
    tabs.find(({ id }) => id === state.activeTabId) ??
    tabs[Math.min(oldPosition, tabs.length - 1)] ??
    tabs.find(({ id }) => id === next.activeTabId) ??
    tabs[0]
  const focusIn = (tab: Tab): string =>
    tab.paneIds.find((id) => id === focusedPaneId(state, tab.id)) ?? tab.focusedPaneId
  const focusMoved = (activeTab && focusIn(activeTab)) !== (before && focusedPaneId(state))
  const isOpen = (id: string | undefined): boolean => [...tabs, ...panes].some((item) => item.id === id)
  // A pane that joins or leaves a zoomed tab is not left hidden.
  const keepsZoom = (tabId: string): boolean => {
    const [now, old] = [tabs, before?.tabs ?? tabs].map((all) => all.find(({ id }) => id === tabId))
    return now !== undefined && now.paneIds.length > 1 && now.paneIds.length === old?.paneIds.length
  }
  const isInHistory = state.editing?.surface === 'history' || state.editing?.surface === 'preview'
  return {
    activeTabId: activeTab?.id,
    focusedPaneIds: Object.fromEntries(tabs.map((tab) => [tab.id, focusIn(tab)])),
    focusRequests: state.focusRequests + (focusMoved ? 1 : 0),
    zoomedTabIds: state.zoomedTabIds.filter(keepsZoom),
    editing: isInHistory || isOpen(state.editing?.placeId) ? state.editing : undefined,
    closing: isOpen(state.closing?.paneId) ? state.closing : undefined,
  }
}

/** Goes where the command line or an agent asks. */
function reveal(core: CoreHandle, { paneId, zoom }: Reveal): void {
  const tab = core.tab(core.pane(paneId)?.tabId)
  if (!tab) return
  if (zoom !== undefined) setZoom(tab.id, zoom && tab.paneIds.length > 1)
  goToPane(core, paneId)
}

/** Each new workspace sets the window's state, so whatever subscribes to that state hears of the workspace too. */
export function followCore(core: CoreHandle): void {
  core.store.subscribe(({ workspace }, { workspace: before }) => {
    if (workspace && workspace !== before) useWindow.setState((state) => fittedTo(state, workspace, before))
  })
  core.listen((event) => {
    if (event.type === 'reveal') reveal(core, event)
    if (event.type === 'refused') showError(event.error.message)
  })
}
