import { openTarget, type Operation } from './operation.ts'

export const close: Operation<'close'> = async (context, { target, wholeTab }) => {
  const { id, tabId } = openTarget(context, target).pane
  const siblings = context.views.workspace().panes.filter((pane) => pane.tabId === tabId)
  const closed = wholeTab ? siblings.map((pane) => pane.id) : [id]
  await context.supervisor.close(closed)
  return { closed }
}
