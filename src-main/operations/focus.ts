import { openTarget, type Operation } from './operation.ts'

/** Saves where a window is, so that the next one opens there. Other open windows stay where they are. */
export const focus: Operation<'focus'> = (context, { target }) => {
  const { id, tabId } = openTarget(context, target).pane
  context.store.transact(() => {
    context.tabs.change(tabId, { focusedPaneId: id })
    context.tabs.activate(tabId)
  })
  return context.views.pane(id)
}
