import { openTarget, type Operation } from './operation.ts'

/** Saves where a window is, so that the next one opens there. Open windows stay where they are, unless `reveal`. */
export const focus: Operation<'focus'> = (context, { target, reveal }) => {
  const { id, tabId } = openTarget(context, target).pane
  context.store.transact(() => {
    context.tabs.change(tabId, { focusedPaneId: id })
    context.tabs.activate(tabId)
  })
  if (reveal) context.windows.reveal(id)
  return context.views.pane(id)
}
