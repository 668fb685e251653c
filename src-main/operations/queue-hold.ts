import type { Operation } from './operation.ts'

export const queueHold: Operation<'queueHold', 'sessions' | 'signal' | 'targets'> = (
  { sessions, signal, targets },
  { target, item, isHeld },
) => {
  const { queue } = sessions.get(targets.pane(target).id)
  if (isHeld) queue.hold(item, signal)
  else queue.release(item, signal)
  return {}
}
