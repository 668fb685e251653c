import { KIND_LABELS } from './kinds.ts'
import { isInTurn, type Pane, type PaneState } from './model.ts'
import type { WindowView } from './window-view.ts'

/** A pane's state as a person is told it. `failed` stands for a turn too, and `unseen` only for one that went well. */
export type Mark = PaneState | 'unseen' | 'interrupted' | 'unsent'

export function markOf({ state, unseen, lastTurn, unsent, shows }: Pane): Mark {
  // It has no program to be in a state, and this is the mark that draws nothing.
  if (shows) return 'running'
  if (isInTurn(state) || state === 'failed') return state
  if (unsent) return 'unsent'
  if (lastTurn?.outcome === 'failed') return 'failed'
  if (!unseen) return state
  return lastTurn?.outcome === 'interrupted' ? 'interrupted' : 'unseen'
}

/** Why its last turn did not finish, unless a person stopped it. */
export function turnProblemOf({ lastTurn }: Pane): string | undefined {
  const { outcome, error } = lastTurn ?? {}
  if (outcome === 'failed') return `The turn failed${error ? `: ${error}` : '.'}`
  return outcome === 'interrupted' && error ? `The turn was cut off: ${error}` : undefined
}

/** What has gone wrong in a pane, for a list of them. */
export function problemOf(pane: Pane): string | undefined {
  return pane.error ?? (pane.unsent ? `The prompt was not taken. ${pane.unsent.reason}` : turnProblemOf(pane))
}

export function tally(panes: Pane[]): Record<'needYou' | 'failed' | 'finished' | 'working', number> {
  const count = (...marks: Mark[]): number => panes.filter((pane) => marks.includes(markOf(pane))).length
  return {
    needYou: count('blocked', 'unsent', 'interrupted'),
    failed: count('failed'),
    finished: count('unseen'),
    working: count('working'),
  }
}

/** Like a question, it waits until it is dealt with, and not only until it is seen. */
function hasFailedTurn({ state, lastTurn }: Pane): boolean {
  return !isInTurn(state) && lastTurn?.outcome === 'failed'
}

export function isWaiting(pane: Pane): boolean {
  return pane.waitingSince !== undefined || hasFailedTurn(pane)
}

/** Those that need a person: first the ones that cannot go on, then the finished, and of each the longest wait. */
export function waitingIn(panes: Pane[]): Pane[] {
  const isStuck = (pane: Pane): number => Number(markOf(pane) !== 'unseen')
  const since = ({ waitingSince }: Pane): number => (waitingSince ? Date.parse(waitingSince) : Number.MAX_SAFE_INTEGER)
  return panes.filter(isWaiting).sort((one, other) => isStuck(other) - isStuck(one) || since(one) - since(other))
}

function waitOf(pane: Pane): string {
  return `${pane.id} ${hasFailedTurn(pane) && !pane.unsent ? 'failed' : pane.waitingSince}`
}

/** Goes to the most pressing wait that it has not been to in this round, so that a question can be put off. */
export class WaitingRound {
  #visited = new Set<string>()
  #lastId: string | undefined

  /** `currentId` is the pane that the person is in. If they got there by other means, a new round begins. */
  next(panes: Pane[], currentId: string | undefined): Pane | undefined {
    const waiting = waitingIn(panes)
    const others = waiting.filter(({ id }) => id !== currentId)
    const current = waiting.find(({ id }) => id === currentId)
    const isNew = (pane: Pane): boolean => !this.#visited.has(waitOf(pane))
    if (currentId !== this.#lastId) this.#visited = new Set(current ? [waitOf(current)] : [])
    if (!others.some(isNew)) this.#visited.clear()
    const next = others.find(isNew) ?? current
    if (next) this.#visited.add(waitOf(next))
    this.#lastId = next?.id
    return next
  }
}

export function isOnScreen(
  { id, tabId }: Pane,
  { activeTabId, focusedPaneIds, zoomedTabIds, isCovered }: WindowView,
): boolean {
  return !isCovered && tabId === activeTabId && (!zoomedTabIds.includes(tabId) || focusedPaneIds[tabId] === id)
}

export interface Alert {
  close(): void
}

export function alertText(pane: Pane): string {
  const who = KIND_LABELS[pane.kind]
  if (pane.state === 'blocked') return `${who} needs your answer.`
  if (pane.unsent) return `${who} has not taken its prompt. ${pane.unsent.reason}`
  const mark = markOf(pane)
  if (mark === 'unseen') return `${who} has finished.`
  return problemOf(pane) ?? `${who} ${mark === 'interrupted' ? 'was interrupted' : 'needs you'}.`
}

/** Raises one alert for each wait that begins, and takes it away when the wait ends. */
export class Alerts {
  #waits: Map<string, Alert | undefined> | undefined

  /** `raise` returns nothing for a pane that is in sight. Waits that began before the first call raise none. */
  update(panes: Pane[], raise: (pane: Pane) => Alert | undefined): void {
    const before = this.#waits
    const waits = (this.#waits = new Map<string, Alert | undefined>())
    const now = waitingIn(panes).flatMap((pane) =>
      pane.waitingSince ? [[`${pane.id} ${pane.waitingSince}`, pane] as const] : [],
    )
    for (const [key, alert] of before ?? []) if (!now.some(([other]) => other === key)) alert?.close()
    for (const [key, pane] of now) waits.set(key, !before || before.has(key) ? before?.get(key) : raise(pane))
  }
}
