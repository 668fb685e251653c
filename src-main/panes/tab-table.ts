import { isDeepStrictEqual } from 'node:util'
import type { Layout } from '../../src-shared/layout.ts'
import type { Name } from '../../src-shared/names.ts'
import type { IsAgentPane, TabState } from '../../src-shared/tabs.ts'
import type { Store } from '../store/store.ts'
import type { PaneTable } from './pane-table.ts'

interface Row {
  id: string
  layout: string
  source_pane_id: string | null
  focused_pane_id: string
  label: string | null
}

export class TabTable {
  readonly #store: Store
  readonly #panes: PaneTable

  constructor(store: Store, panes: PaneTable) {
    this.#store = store
    this.#panes = panes
  }

  all(): TabState[] {
    return this.#store.all<Row>('SELECT * FROM tabs ORDER BY position').map((row) => ({
      id: row.id,
      layout: JSON.parse(row.layout) as Layout,
      sourcePaneId: row.source_pane_id ?? undefined,
      focusedPaneId: row.focused_pane_id,
      label: row.label === null ? undefined : (JSON.parse(row.label) as Name),
    }))
  }

  /** Applies one of the pure tab rules, and writes only the rows that it changed. */
  update(rule: (tabs: TabState[], isAgent: IsAgentPane) => TabState[]): void {
    const before = this.all()
    const after = rule(before, this.#isAgent).map((tab) =>
      before.some(({ id, layout }) => id === tab.id && layout === tab.layout) ? tab : this.#withOneName(tab),
    )
    const kept = new Set(after.map(({ id }) => id))
    for (const { id } of before) if (!kept.has(id)) this.#store.run('DELETE FROM tabs WHERE id = ?', id)
    after.forEach((tab, position) => {
      if (!isDeepStrictEqual(tab, before[position])) this.#save(tab, position)
    })
  }

  change(tabId: string, changes: Partial<TabState>): void {
    this.update((tabs) => tabs.map((tab) => (tab.id === tabId ? { ...tab, ...changes } : tab)))
  }

  activeId(): string | undefined {
    return this.#store.all<{ id: string }>('SELECT id FROM tabs WHERE active')[0]?.id
  }

  activate(tabId: string): void {
    this.#store.run('UPDATE tabs SET active = (id = ?) WHERE active != (id = ?)', tabId, tabId)
  }

  /** An agent that was typed into a shell will leave it again, so it never names a tab. */
  readonly #isAgent: IsAgentPane = (paneId) => this.#panes.find(paneId)?.content.type === 'agent'

  /** A tab that is down to one pane goes by that pane's name. A shell that has none inherits the tab's. */
  #withOneName(tab: TabState): TabState {
    if (typeof tab.layout !== 'string' || !tab.label) return tab
    if (!this.#isAgent(tab.layout) && !this.#panes.find(tab.layout)?.label) this.#panes.setLabel(tab.layout, tab.label)
    return { ...tab, label: undefined }
  }

  #save({ id, layout, sourcePaneId, focusedPaneId, label }: TabState, position: number): void {
    this.#store.run(
      `INSERT INTO tabs (id, position, layout, source_pane_id, focused_pane_id, label) VALUES (?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET position = excluded.position, layout = excluded.layout, label = excluded.label,
         source_pane_id = excluded.source_pane_id, focused_pane_id = excluded.focused_pane_id`,
      id,
      position,
      JSON.stringify(layout),
      sourcePaneId ?? null,
      focusedPaneId,
      label ? JSON.stringify(label) : null,
    )
  }
}
