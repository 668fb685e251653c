import type { Operation } from './operation.ts'

/** Saves where a window is, so that the next one opens there. Open windows stay where they are, unless `reveal`. */
export const focus: Operation<'focus', 'listeningPorts' | 'records' | 'targets' | 'views' | 'windows'> = (
  { listeningPorts, records, targets, views, windows },
  { target, reveal },
) => {
  const { id, tabId } = targets.pane(target)
  records.store.transact(() => {
    records.tabs.change(tabId, { focusedPaneId: id })
    records.tabs.activate(tabId)
  })
  listeningPorts.lookSoon()
  if (reveal) windows.reveal(id)
  return views.pane(id)
}
