import { labelOf } from '../../src-shared/model.ts'
import { applyOffer, parseName, whyItWon, type NameOffer, type RenameResult } from '../../src-shared/names.ts'
import { sharesName } from '../../src-shared/tabs.ts'
import type { Records } from '../panes/records.ts'
import type { OpenTarget } from '../panes/target-matching.ts'
import { describeConversation } from '../panes/views.ts'
import type { Operation } from './operation.ts'

export const rename: Operation<'rename', 'caller' | 'records' | 'targets' | 'views'> = async (
  { caller, records, targets, views },
  { target, name, intent, ifRevision },
) => {
  const { store, names, tabs } = records
  const source = caller.sourceOf(intent)
  const found = await targets.any(target)
  if ('closed' in found) {
    const { handle, name: before } = found.closed
    const result = store.transact(() => names.offer(handle, { text: parseName(name), source }, ifRevision))
    if (result.name.revision !== before.revision)
      views.emit('renamed', describeConversation(records, names.get(handle)))
    return { ...result, reason: whyItWon(result, true) }
  }

  const { pane } = found
  const tab = found.tab && !sharesName(found.tab, pane) ? found.tab : undefined
  const handle = tab ? undefined : pane.handle
  const clears = handle === undefined && source === 'user' && name.trim() === ''
  const offer = { text: clears ? '' : parseName(name), source }
  const result = store.transact(() => {
    // Earlier versions let a tab with one pane have a label beside that pane's name.
    if (source === 'user' && tabs.all().some(({ layout }) => layout === pane.id))
      tabs.change(pane.tabId, { label: undefined })
    return handle === undefined
      ? relabel(records, { pane, tab }, offer, ifRevision)
      : names.offer(handle, offer, ifRevision)
  })
  if (!clears) return { ...result, reason: whyItWon(result, handle !== undefined) }
  const shown = views.workspace().tabs.find(({ id }) => id === tab?.id) ?? views.pane(pane.id)
  return { accepted: true, name: labelOf(shown), reason: 'With its label cleared, it shows its automatic title.' }
}

/** Sets the tab's label if a tab is given, and else the pane's. An empty text clears it. */
function relabel(
  { tabs, panes }: Records,
  { pane, tab }: OpenTarget,
  offer: NameOffer,
  ifRevision?: number,
): RenameResult {
  const current = labelOf(tab ?? pane)
  const result = applyOffer(current, offer, ifRevision)
  if (result.name === current) return result
  const label = offer.text === '' ? undefined : result.name
  if (tab) tabs.change(tab.id, { label })
  else panes.setLabel(pane.id, label)
  return result
}
