import type { Operation } from './operation.ts'

export const seen: Operation<'seen', 'sessions' | 'targets'> = ({ sessions, targets }, { target }) => {
  sessions.get(targets.pane(target).id).markSeen()
  return {}
}
