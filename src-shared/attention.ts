import { KIND_LABELS } from './kinds.ts'
import type { Pane } from './model.ts'
import type { WindowView } from './window-view.ts'

/** Those that need a person: the blocked first, then the finished, and of each the one that has waited longest. */
export function waitingIn(panes: Pane[]): Pane[] {
  const isBlocked = ({ state }: Pane): number => Number(state === 'blocked')
  return panes
    .filter(({ waitingSince }) => waitingSince !== undefined)
    .sort(
      (one, other) =>
        isBlocked(other) - isBlocked(one) || Date.parse(one.waitingSince ?? '') - Date.parse(other.waitingSince ?? ''),
    )
}

/** From one that is waiting it goes on to the next, so that a question can be put off. */
export function nextWaiting(panes: Pane[], currentId: string | undefined): Pane | undefined {
  const waiting = waitingIn(panes)
  return waiting[(waiting.findIndex(({ id }) => id === currentId) + 1) % waiting.length]
}

export function isOnScreen(
  { id, tabId }: Pane,
  { activeTabId, focusedPaneIds, zoomedTabId, isCovered }: WindowView,
): boolean {
  return !isCovered && tabId === activeTabId && (zoomedTabId !== tabId || focusedPaneIds[tabId] === id)
}

export interface Alert {
  close(): void
}

export function alertText({ kind, state }: Pane): string {
  return `${KIND_LABELS[kind]} ${state === 'blocked' ? 'needs your answer' : 'has finished'}.`
}

/** Raises one alert for each wait that begins, and takes it away when the wait ends. */
export class Alerts {
  #waits: Map<string, Alert | undefined> | undefined

  /** `raise` returns nothing for a pane that is in sight. Waits that began before the first call raise none. */
  update(panes: Pane[], raise: (pane: Pane) => Alert | undefined): void {
    const before = this.#waits
    const waits = (this.#waits = new Map<string, Alert | undefined>())
    const now = waitingIn(panes).map((pane) => [`${pane.id} ${pane.waitingSince}`, pane] as const)
    for (const [key, alert] of before ?? []) if (!now.some(([other]) => other === key)) alert?.close()
    for (const [key, pane] of now) waits.set(key, !before || before.has(key) ? before?.get(key) : raise(pane))
  }
}
