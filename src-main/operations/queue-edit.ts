import type { Operation } from './operation.ts'

export const queueEdit: Operation<'queueEdit', 'sessions' | 'targets' | 'views'> = (
  { sessions, targets, views },
  { target, item, text },
) => {
  const { id } = targets.pane(target)
  sessions.get(id).queue.edit(item, text)
  return views.pane(id)
}
