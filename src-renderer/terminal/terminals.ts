import { isAgentKind, type PaneKind } from '../../src-shared/kinds.ts'
import { core } from '../core/connection.ts'
import { paneById, useWindow } from '../core/store.ts'
import { TerminalView } from './terminal-view.ts'
import { darkScheme, terminalTheme } from './theme.ts'

/** Hidden terminals that keep their scroll position and selection. The core holds the screens of the rest. */
const KEPT_HIDDEN = 12

/** By pane, least recently shown first. */
const views = new Map<string, TerminalView>()

export function existingTerminal(paneId: string): TerminalView | undefined {
  return views.get(paneId)
}

/** Returns the function that hides it again. */
export function showTerminal(paneId: string, kind: PaneKind, host: HTMLElement): () => void {
  const view = views.get(paneId) ?? new TerminalView(paneId, isAgentKind(kind))
  views.delete(paneId)
  views.set(paneId, view)
  view.show(host)
  const hidden = [...views].filter(([, other]) => !other.isShown)
  for (const [id] of hidden.slice(0, -KEPT_HIDDEN)) discard(id)
  return () => view.hide()
}

function discard(paneId: string): void {
  views.get(paneId)?.dispose()
  views.delete(paneId)
}

function reportColours(): void {
  const { foreground, background } = terminalTheme()
  core.call('setColours', { foreground, background }).catch(() => undefined)
}

export function manageTerminals(): void {
  core.listen((event) => {
    if (event.type === 'opened') {
      reportColours()
      for (const view of views.values()) view.attach()
    } else if ('stream' in event) {
      for (const view of views.values()) if (view.stream === event.stream) view.receive(event)
    }
  })
  darkScheme.addEventListener('change', () => {
    reportColours()
    for (const view of views.values()) view.applyTheme()
  })
  useWindow.subscribe((state, before) => {
    if (state.workspace === before.workspace) return
    for (const paneId of views.keys()) if (!paneById(state, paneId)) discard(paneId)
  })
}
