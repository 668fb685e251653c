import type { Operation } from './operation.ts'

export const queuePause: Operation<'queuePause', 'sessions' | 'targets' | 'views'> = (
  { sessions, targets, views },
  { target },
) => {
  const { id } = targets.pane(target)
  sessions.get(id).queue.pause()
  return views.pane(id)
}
