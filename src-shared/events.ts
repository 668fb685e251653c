import { dequal } from 'dequal'
import type { Conversation, ListedTab, Pane, Workspace } from './model.ts'

/** One line of `callsign events`, less its time. */
export type Change =
  /** With `afterGap` it is not the first: the reader fell so far behind that changes before this are missing. */
  | { type: 'snapshot'; tabs: ListedTab[]; panes: Pane[]; afterGap?: true }
  | { type: 'opened' | 'closed' | 'changed'; pane: Pane }
  | { type: 'state' | 'renamed'; pane: Pane; previous: string }
  | { type: 'renamed'; conversation: Conversation }
  | { type: 'tabs'; tabs: ListedTab[] }
  | { type: 'stopped' }

export function listedTabs({ tabs }: Workspace): ListedTab[] {
  return tabs.map(({ id, title, paneIds }) => ({ id, title, paneIds }))
}

function changesOf(before: Pane | undefined, pane: Pane): Change[] {
  if (!before) return [{ type: 'opened', pane }]
  const changes: Change[] = []
  if (pane.title !== before.title) changes.push({ type: 'renamed', pane, previous: before.title })
  if (pane.state !== before.state) changes.push({ type: 'state', pane, previous: before.state })
  return changes.length === 0 && !dequal(before, pane) ? [{ type: 'changed', pane }] : changes
}

/** Of workspaces as they come in JSON, where no key is there with the value `undefined`. */
export function changesBetween(before: Workspace | undefined, after: Workspace): Change[] {
  const tabs = listedTabs(after)
  if (!before) return [{ type: 'snapshot', tabs, panes: after.panes }]
  const earlier = new Map(before.panes.map((pane) => [pane.id, pane]))
  const staying = new Set(after.panes.map(({ id }) => id))
  return [
    ...before.panes.filter(({ id }) => !staying.has(id)).map((pane): Change => ({ type: 'closed', pane })),
    ...after.panes.flatMap((pane) => changesOf(earlier.get(pane.id), pane)),
    ...(dequal(listedTabs(before), tabs) ? [] : [{ type: 'tabs', tabs } as const]),
  ]
}
