import type { Operation } from './operation.ts'

export const request: Operation<'request', 'sessions' | 'targets'> = ({ sessions, targets }, { target }) => ({
  request: sessions.get(targets.pane(target).id).request,
})
