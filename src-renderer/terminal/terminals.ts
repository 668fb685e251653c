import type { PaneKind } from '../../src-shared/kinds.ts'
import { core } from '../core/connection.ts'
import { useSettings } from '../core/settings.ts'
import { paneById, useWindow } from '../core/store.ts'
import { refuseStrayDrops } from './drop.ts'
import { TerminalView } from './terminal-view.ts'
import { applyWindowTheme, darkScheme, terminalColours } from './theme.ts'

/** Hidden terminals that keep their scroll position and selection. The core holds the screens of the rest. */
const KEPT_HIDDEN = 12

/** By pane, least recently shown first. */
const views = new Map<string, TerminalView>()
const listeners = new Set<() => void>()

export function onTerminalShown(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export function existingTerminal(paneId: string): TerminalView | undefined {
  return views.get(paneId)
}

/** Returns the function that hides it again. */
export function showTerminal(paneId: string, host: HTMLElement): () => void {
  // Asked each time, since an agent can be typed into a shell.
  const kind = (): PaneKind => paneById(useWindow.getState(), paneId)?.kind ?? 'shell'
  const view = views.get(paneId) ?? new TerminalView(paneId, kind)
  views.delete(paneId)
  views.set(paneId, view)
  view.show(host)
  for (const listener of listeners) listener()
  const hidden = [...views].filter(([, other]) => !other.isShown)
  for (const [id] of hidden.slice(0, -KEPT_HIDDEN)) discard(id)
  return () => view.hide()
}

function discard(paneId: string): void {
  views.get(paneId)?.dispose()
  views.delete(paneId)
}

function reportColours(): void {
  const { foreground, background } = terminalColours()
  core.call('setColours', { foreground, background }).catch(() => undefined)
}

function applySettings(): void {
  applyWindowTheme()
  reportColours()
  for (const view of views.values()) view.applySettings()
}

export function manageTerminals(): void {
  applyWindowTheme()
  refuseStrayDrops()
  core.listen((event) => {
    if (event.type === 'opened') {
      for (const view of views.values()) view.attach()
    } else if ('stream' in event) {
      for (const view of views.values()) if (view.stream === event.stream) view.receive(event)
    }
  })
  window.addEventListener('focus', () => {
    for (const view of views.values()) view.fitIfOff()
  })
  darkScheme.addEventListener('change', applySettings)
  // The core sends the settings on every connection, so a new core learns the colours too.
  useSettings.subscribe(applySettings)
  useWindow.subscribe((state, before) => {
    if (state.workspace === before.workspace) return
    for (const paneId of views.keys()) if (!paneById(state, paneId)) discard(paneId)
  })
}
