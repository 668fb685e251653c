import type { Operation } from './operation.ts'

/** Saves where a window is, so that the next one opens there. Open windows stay where they are, unless `reveal`. */
export const focus: Operation<'focus', 'records' | 'targets' | 'views' | 'windows'> = (
  { records, targets, views, windows },
  { target, reveal },
) => {
  const { id, tabId } = targets.pane(target)
  records.store.transact(() => {
    records.tabs.change(tabId, { focusedPaneId: id })
    records.tabs.activate(tabId)
  })
  if (reveal) windows.reveal(id)
  return views.pane(id)
}
