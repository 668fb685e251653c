import type { Operation } from './operation.ts'

export const close: Operation<'close', 'sessions' | 'targets' | 'views'> = async (
  { sessions, targets, views },
  { target, wholeTab },
) => {
  const { id, tabId } = targets.pane(target)
  const siblings = views.workspace().panes.filter((pane) => pane.tabId === tabId)
  const closed = wholeTab ? siblings.map((pane) => pane.id) : [id]
  await sessions.close(closed)
  return { closed }
}
