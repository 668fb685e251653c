import { requireChat } from '../panes/chat.ts'
import { withTimeout } from '../system/timeout.ts'
import type { Operation } from './operation.ts'

export const interrupt: Operation<'interrupt', 'caller' | 'sessions' | 'signal' | 'targets' | 'views'> = async (
  { caller, sessions, signal, targets, views },
  { target, timeout },
) => {
  const { id } = targets.pane(target)
  caller.refuseWaitOn(id)
  const chat = requireChat(sessions.get(id), 'Press Esc in it, or send that with `send --raw`.')
  await withTimeout(
    timeout,
    signal,
    (limited) => chat.interrupt(limited),
    () => 'its turn has not ended.',
  )
  return views.pane(id)
}
