import { isAgentCommand } from '../../src-shared/automatic-names.ts'
import type { NameOffer } from '../../src-shared/names.ts'
import { evened } from '../../src-shared/pane-sizes.ts'
import { addPane, holds, type Destination, type TabState } from '../../src-shared/tabs.ts'
import { withWorker } from '../../src-shared/workers-layout.ts'
import type { SavedConversation } from '../conversations/authority.ts'
import type { Naming } from '../conversations/naming.ts'
import { newId } from '../system/ids.ts'
import { agentIn, type AgentContent } from './content.ts'
import type { PaneRecord } from './pane-table.ts'
import type { Records } from './records.ts'

export interface NewPane extends Pick<PaneRecord, 'content' | 'cwd' | 'startedBy'> {
  /** Before a worktree, or the new place of a folder that has moved, was put in its stead. */
  askedFolder: string
  name?: NameOffer
  prompt?: string
  resumed?: SavedConversation
  /** See `Pane.forkedFrom`. */
  forkedFrom?: string
}

/** Saves a pane with its conversation and its place in one transaction, and returns its id. It goes beside `lead` while there is room. */
export function addNewPane(
  records: Records,
  naming: Naming,
  pane: NewPane,
  destination: Destination,
  lead?: string,
): string {
  const { store, panes, tabs, recentFolders } = records
  const { content, cwd, askedFolder, startedBy, name, resumed } = pane
  const id = newId('p')
  const hasMoved = resumed !== undefined && cwd !== askedFolder
  store.transact(() => {
    const named =
      content.type === 'agent'
        ? { handle: conversationFor(records, naming, content, pane) }
        : { label: name && { ...name, revision: 1 } }
    panes.insert({ id, content, cwd, startedBy, ...named })
    if (hasMoved) panes.setMoved(id, askedFolder, cwd)
    tabs.update((all, isAgent) => besideLead(records, all, id, lead) ?? addPane(all, id, destination, isAgent))
    recentFolders.note(hasMoved ? cwd : askedFolder)
  })
  return id
}

/** Saves panes side by side in a new tab, each as wide as the others, in one transaction. Returns them with their ids. */
export function addPanesInRow<T extends NewPane>(records: Records, naming: Naming, panes: T[]): (T & { id: string })[] {
  const newTabId = newId('t')
  return records.store.transact(() => {
    let beside: string | undefined
    const added = panes.map((pane) => {
      const to: Destination = beside === undefined ? { newTabId } : { beside, direction: 'right', splitId: newId('s') }
      beside = addNewPane(records, naming, pane, to)
      return { ...pane, id: beside }
    })
    records.tabs.update((all) => all.map((tab) => (tab.id === newTabId ? { ...tab, layout: evened(tab.layout) } : tab)))
    return added
  })
}

/** For a running program whose pane the database has lost. An agent will say which conversation it shows. */
export function addPaneAgain(
  records: Records,
  id: string,
  { content, cwd }: Pick<PaneRecord, 'content' | 'cwd'>,
): void {
  const { store, names, panes, tabs } = records
  const agent = agentIn(content)?.agent
  store.transact(() => {
    panes.insert({ id, content, cwd, handle: agent && names.createPending(agent, cwd).handle })
    tabs.update((all, isAgent) => addPane(all, id, { newTabId: newId('t') }, isAgent))
  })
}

function conversationFor(
  { names }: Records,
  naming: Naming,
  content: AgentContent,
  { cwd, name, prompt, resumed, forkedFrom }: NewPane,
): string {
  const { handle } = resumed ? names.observe(content.agent, resumed, cwd) : names.createPending(content.agent, cwd)
  if (name) names.offer(handle, name)
  // A lead will ask for its worker by this name, now and days later.
  if (name?.source === 'agent' && !resumed) naming.generation.forgo(handle)
  if (prompt !== undefined && !isAgentCommand(prompt)) names.offerPrompt(handle, prompt)
  if (forkedFrom !== undefined) names.noteParent(handle, forkedFrom)
  names.noteSetup(handle, content)
  return handle
}

function besideLead(
  { panes }: Records,
  tabs: TabState[],
  added: string,
  lead: string | undefined,
): TabState[] | undefined {
  const tab = lead === undefined ? undefined : tabs.find((other) => holds(other, lead))
  if (lead === undefined || !tab) return undefined
  const workers = panes.all().flatMap(({ id, startedBy }) => (startedBy === lead ? id : []))
  const layout = withWorker(tab.layout, { lead, workers, added }, () => newId('s'))
  return layout === undefined ? undefined : tabs.map((other) => (other === tab ? { ...tab, layout } : other))
}
