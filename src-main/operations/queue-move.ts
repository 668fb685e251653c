import type { Operation } from './operation.ts'

export const queueMove: Operation<'queueMove', 'sessions' | 'targets' | 'views'> = (
  { sessions, targets, views },
  { target, item, place },
) => {
  const { id } = targets.pane(target)
  sessions.get(id).queue.move(item, place)
  return views.pane(id)
}
