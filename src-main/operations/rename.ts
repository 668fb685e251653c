import { applyOffer, parseName, whyItWon, type Name, type RenameResult } from '../../src-shared/names.ts'
import { labelOf } from '../../src-shared/model.ts'
import { describeConversation } from '../workspace/views.ts'
import { sourceOf, type Operation } from './operation.ts'
import { anyTarget } from './outside.ts'

export const rename: Operation<'rename'> = async (context, { target, name, intent, ifRevision }) => {
  const offer = { text: parseName(name), source: sourceOf(context, intent) }
  const found = await anyTarget(context, target)
  const relabel = (current: Name, save: (label: Name) => void): RenameResult => {
    const result = applyOffer(current, offer, ifRevision)
    if (result.name !== current) save(result.name)
    return result
  }

  const result = context.store.transact(() => {
    if ('closed' in found) return context.names.offer(found.closed.handle, offer, ifRevision)
    const { pane, tab } = found
    if (tab && tab.sourcePaneId === undefined)
      return relabel(labelOf(tab), (label) => context.tabs.change(tab.id, { label }))
    if (pane.handle === undefined) return relabel(labelOf(pane), (label) => context.panes.setLabel(pane.id, label))
    return context.names.offer(pane.handle, offer, ifRevision)
  })
  if ('closed' in found && result.name.revision !== found.closed.name.revision) {
    context.views.emit('renamed', describeConversation(context, context.names.get(found.closed.handle)))
  }
  return { ...result, reason: whyItWon(result, 'closed' in found || found.pane.handle !== undefined) }
}
