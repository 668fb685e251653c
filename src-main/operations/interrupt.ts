import { withTimeout } from '../system/timeout.ts'
import type { Operation } from './operation.ts'

export const interrupt: Operation<'interrupt', 'caller' | 'sessions' | 'signal' | 'targets' | 'views'> = async (
  { caller, sessions, signal, targets, views },
  { target, timeout },
) => {
  const { id } = targets.pane(target)
  caller.refuseWaitOn(id)
  const session = sessions.get(id)
  // Between two queued prompts there is no turn to end, and it is the next that is not wanted.
  if (session.state === 'working' && session.queue.isMoving && !session.status.turn.underWay) session.queue.pause()
  await withTimeout(
    timeout,
    signal,
    (limited) => session.interrupt(limited),
    () => 'its turn has not ended.',
  )
  return views.pane(id)
}
