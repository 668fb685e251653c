import { dequal } from 'dequal'
import { toWindowView, type WindowView } from '../../src-shared/window-view.ts'
import { desktop } from '../platform.ts'
import { useWindow, type WindowState } from './state.ts'
import { recall, remember } from './storage.ts'

const VIEW = 'view'
/** Shared by a browser's pages, so that a new one starts with the latest choice. */
const SIDEBAR_HIDDEN = 'sidebarHidden'

function viewOf({ activeTabId, focusedPaneIds, sidebarHidden, zoomedTabIds, isCovered }: WindowState): WindowView {
  return { activeTabId, focusedPaneIds, sidebarHidden, zoomedTabIds, isCovered }
}

function loadInBrowser(): unknown {
  return recall('sessionStorage', VIEW) ?? { sidebarHidden: recall('localStorage', SIDEBAR_HIDDEN) }
}

/** Must finish before the first workspace arrives: showing another tab, however briefly, would wake its panes. */
export async function restoreView(): Promise<void> {
  useWindow.setState(toWindowView(desktop ? await desktop.loadView().catch(() => undefined) : loadInBrowser()))

  useWindow.subscribe((state, before) => {
    const view = viewOf(state)
    if (dequal(view, viewOf(before))) return
    if (desktop) return desktop.saveView(view)
    remember('sessionStorage', VIEW, view)
    if (view.sidebarHidden !== before.sidebarHidden) remember('localStorage', SIDEBAR_HIDDEN, view.sidebarHidden)
  })
}
