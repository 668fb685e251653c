import { markOf, type Mark } from '../../src-shared/attention.ts'
import type { Pane, Tab } from '../../src-shared/model.ts'
import { leadPaneOf } from '../../src-shared/tabs.ts'
import { shownKindOf, type ShownKind } from '../ui/kind-icon.tsx'
import { mostPressing } from '../ui/state-mark.tsx'

/** What a tab shows of its panes. */
export interface TabFace {
  kind: ShownKind
  state: Mark
}

export type PanesById = ReadonlyMap<string, Pane>

export function faceOf(tab: Tab, panes: PanesById): TabFace {
  const lead = panes.get(leadPaneOf(tab))
  const marks = tab.paneIds.flatMap((id) => panes.get(id) ?? []).map(markOf)
  return { kind: lead ? shownKindOf(lead) : 'shell', state: mostPressing(marks) }
}
