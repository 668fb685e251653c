import type { CoreHandle } from '../core/handle.ts'
import { focusedPaneId, useWindow } from './state.ts'

/** Shows the pane's tab and marks it as focused, leaving the keyboard where it is. */
export function selectPane(core: CoreHandle, paneId: string | undefined): void {
  const state = useWindow.getState()
  const pane = core.pane(paneId)
  if (!pane || focusedPaneId(state) === pane.id) return
  useWindow.setState({ activeTabId: pane.tabId, focusedPaneIds: { ...state.focusedPaneIds, [pane.tabId]: pane.id } })
  // Only the next window's starting place depends on it.
  core.call('focus', { target: pane.id }).catch(() => undefined)
}

export function returnKeyboard(): void {
  useWindow.setState(({ focusRequests }) => ({ focusRequests: focusRequests + 1 }))
}

export function goToPane(core: CoreHandle, paneId: string | undefined): void {
  selectPane(core, paneId)
  returnKeyboard()
}

/** An open inbox would hide the pane, so it shows the pane's item too. */
export function goToNotifiedPane(core: CoreHandle, paneId: string): void {
  goToPane(core, paneId)
  if (useWindow.getState().dialog?.type === 'overview') useWindow.setState({ dialog: { type: 'overview', paneId } })
}

export function setZoom(tabId: string, isZoomed: boolean): void {
  const others = useWindow.getState().zoomedTabIds.filter((id) => id !== tabId)
  useWindow.setState({ zoomedTabIds: isZoomed ? [...others, tabId] : others })
}
