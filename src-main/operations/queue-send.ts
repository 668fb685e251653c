import { withTimeout } from '../system/timeout.ts'
import type { Operation } from './operation.ts'

/** How long the agent has to become ready. */
const READY_SECONDS = 60

export const queueSend: Operation<'queueSend', 'sessions' | 'signal' | 'targets' | 'views'> = async (
  { sessions, signal, targets, views },
  { target, item },
) => {
  const { id } = targets.pane(target)
  const session = await sessions.awake(id)
  const send = (limited: AbortSignal): Promise<void> => session.queue.sendNow(item, limited)
  await withTimeout(READY_SECONDS, signal, send, () => `the pane is ${session.state}. The prompt is still queued.`)
  return views.pane(id)
}
