import { core } from './connection.ts'
import { focusedPaneOf, paneById, tabById, useWindow } from './store.ts'

/** Shows the pane's tab and marks it as focused, leaving the keyboard where it is. */
export function selectPane(paneId: string | undefined): void {
  const state = useWindow.getState()
  const pane = paneById(state, paneId)
  if (!pane || focusedPaneOf(state) === pane) return
  useWindow.setState({ activeTabId: pane.tabId, focusedPaneIds: { ...state.focusedPaneIds, [pane.tabId]: pane.id } })
  // Only the next window's starting place depends on it.
  core.call('focus', { target: pane.id }).catch(() => undefined)
}

export function returnKeyboard(): void {
  useWindow.setState(({ focusRequests }) => ({ focusRequests: focusRequests + 1 }))
}

export function setZoom(tabId: string, isZoomed: boolean): void {
  const others = useWindow.getState().zoomedTabIds.filter((id) => id !== tabId)
  useWindow.setState({ zoomedTabIds: isZoomed ? [...others, tabId] : others })
}

/** Goes where the command line or an agent asks. */
export function followReveals(): void {
  core.listen((event) => {
    const pane = event.type === 'reveal' && paneById(useWindow.getState(), event.paneId)
    if (!pane) return
    const isAlone = tabById(useWindow.getState(), pane.tabId)?.paneIds.length === 1
    if (event.zoom !== undefined) setZoom(pane.tabId, event.zoom && !isAlone)
    goToPane(pane.id)
  })
}

export function goToPane(paneId: string | undefined): void {
  selectPane(paneId)
  returnKeyboard()
}
