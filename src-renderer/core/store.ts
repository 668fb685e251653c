import { create } from 'zustand'
import type { BusyPane } from '../../src-shared/busy.ts'
import { messageOf } from '../../src-shared/errors.ts'
import type { Direction } from '../../src-shared/layout.ts'
import type { Pane, Tab, Workspace } from '../../src-shared/model.ts'
import type { Name } from '../../src-shared/names.ts'
import { core } from './connection.ts'

export type Surface = 'tab' | 'header' | 'row'

/** A rename in progress. It keeps the target and the name that it was opened on, whatever happens to the pane. */
export interface Editing {
  surface: Surface | 'history' | 'preview'
  /** The tab, pane or past conversation in whose place the editor stands. */
  placeId: string
  target: string
  name: Name
}

export type SettingsPage = 'General' | 'Agents' | 'Keys'

/** The palette as a list of panes, to choose where this one goes. */
export interface PanePick {
  verb: 'swap' | 'move'
  paneId: string
}

export type Dialog =
  | { type: 'palette'; pick?: PanePick }
  | { type: 'overview' }
  | { type: 'settings'; page: SettingsPage }
  | { type: 'list'; project?: string }
  | { type: 'remove'; project: string; path: string; fromList?: boolean }
  | { type: 'recreate'; branch: string; recreate: () => void }
  | { type: 'locate'; path: string; project?: string; goOnIn: (cwd: string) => Promise<void> }

export interface WindowState {
  workspace?: Workspace
  connected: boolean
  activeTabId?: string
  /** By tab. Each window has its own focus; the core remembers only the latest. */
  focusedPaneIds: Record<string, string>
  /** The tabs that show only their focused pane. */
  zoomedTabIds: string[]
  isCovered?: boolean
  /** Raised to put the keyboard in the focused pane. */
  focusRequests: number
  sidebarHidden: boolean
  editing?: Editing
  /** What has been typed in the editor, which a change of layout draws anew. */
  typedName?: string
  launcher?: { folder?: string; split?: { paneId: string; direction: Direction } }
  closing?: { paneId: string; wholeTab: boolean; busy: BusyPane[] }
  dialog?: Dialog
  notice?: { text: string; isBrief?: boolean; action?: { title: string; run: () => void } }
}

export const useWindow = create<WindowState>(() => ({
  connected: true,
  focusedPaneIds: {},
  zoomedTabIds: [],
  focusRequests: 0,
  sidebarHidden: false,
}))

export function useHomeDirectory(): string {
  return useWindow((state) => state.workspace?.homeDirectory ?? '')
}

export function paneById({ workspace }: WindowState, paneId: string | undefined): Pane | undefined {
  return workspace?.panes.find(({ id }) => id === paneId)
}

export function tabById({ workspace }: WindowState, tabId: string | undefined): Tab | undefined {
  return workspace?.tabs.find(({ id }) => id === tabId)
}

export function focusedPaneOf(state: WindowState, tabId: string | undefined = state.activeTabId): Pane | undefined {
  return paneById(state, tabId === undefined ? undefined : state.focusedPaneIds[tabId])
}

export function hasDialog({ launcher, closing, dialog }: WindowState): boolean {
  return (launcher ?? closing ?? dialog) !== undefined
}

export function showBriefly(text: string): void {
  useWindow.setState({ notice: { text, isBrief: true } })
}

export function showError(error: unknown): void {
  useWindow.setState({ notice: { text: messageOf(error) } })
}

/** Keeps the objects that have not changed, so that what draws them is not drawn again. */
function reuse<T extends { id: string }>(next: T[], previous: T[] = []): T[] {
  const before = new Map(previous.map((item) => [item.id, item]))
  return next.map((item) => {
    const old = before.get(item.id)
    return old && JSON.stringify(old) === JSON.stringify(item) ? old : item
  })
}

function withWorkspace(state: WindowState, next: Workspace): Partial<WindowState> {
  const { tabs, panes } = next
  const workspace = { ...next, tabs: reuse(tabs, state.workspace?.tabs), panes: reuse(panes, state.workspace?.panes) }
  const oldPosition = state.workspace?.tabs.findIndex(({ id }) => id === state.activeTabId) ?? -1
  const activeTab =
    tabs.find(({ id }) => id === state.activeTabId) ??
    tabs[Math.min(oldPosition, tabs.length - 1)] ??
    tabs.find(({ id }) => id === next.activeTabId) ??
    tabs[0]
  const focusIn = (tab: Tab): string =>
    tab.paneIds.find((id) => id === state.focusedPaneIds[tab.id]) ?? tab.focusedPaneId
  const focusMoved = (activeTab && focusIn(activeTab)) !== focusedPaneOf(state)?.id
  const isOpen = (id: string | undefined): boolean => [...tabs, ...panes].some((item) => item.id === id)
  // A pane that joins or leaves a zoomed tab is not left hidden.
  const keepsZoom = (tabId: string): boolean => {
    const [now, before] = [tabs, state.workspace?.tabs ?? tabs].map((all) => all.find(({ id }) => id === tabId))
    return now !== undefined && now.paneIds.length > 1 && now.paneIds.length === before?.paneIds.length
  }
  const isInHistory = state.editing?.surface === 'history' || state.editing?.surface === 'preview'
  return {
    workspace,
    connected: true,
    activeTabId: activeTab?.id,
    focusedPaneIds: Object.fromEntries(tabs.map((tab) => [tab.id, focusIn(tab)])),
    focusRequests: state.focusRequests + (focusMoved ? 1 : 0),
    zoomedTabIds: state.zoomedTabIds.filter(keepsZoom),
    editing: isInHistory || isOpen(state.editing?.placeId) ? state.editing : undefined,
    closing: isOpen(state.closing?.paneId) ? state.closing : undefined,
  }
}

export function followWorkspace(): void {
  // Revisions count from the start of one core, so a new connection starts afresh.
  let revision = 0
  core.listen((event) => {
    if (event.type === 'closed') {
      revision = 0
      useWindow.setState({ connected: false })
    } else if (event.type === 'refused') {
      showError(event.error.message)
    } else if (event.type === 'workspace' && event.workspace.revision > revision) {
      revision = event.workspace.revision
      useWindow.setState((state) => withWorkspace(state, event.workspace))
    }
  })
}
