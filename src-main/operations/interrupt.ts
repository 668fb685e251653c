import { withTimeout } from '../system/timeout.ts'
import type { Operation } from './operation.ts'

export const interrupt: Operation<'interrupt', 'caller' | 'sessions' | 'signal' | 'targets' | 'views'> = async (
  { caller, sessions, signal, targets, views },
  { target, timeout },
) => {
  const { id } = targets.pane(target)
  caller.refuseWaitOn(id)
  await withTimeout(
    timeout,
    signal,
    (limited) => sessions.get(id).interrupt(limited),
    () => 'its turn has not ended.',
  )
  return views.pane(id)
}
