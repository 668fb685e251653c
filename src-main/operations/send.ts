import { requireSendable } from '../panes/session.ts'
import { withTimeout } from '../system/timeout.ts'
import type { Operation } from './operation.ts'

export const send: Operation<'send', 'caller' | 'sessions' | 'signal' | 'targets' | 'views'> = async (
  { caller, sessions, signal, targets, views },
  input,
) => {
  requireSendable(input)
  const { target, text, wait = false, queue, raw, timeout } = input
  const before = targets.pane(target)
  if (wait) caller.refuseWaitOn(before.id)
  const session = await sessions.awake(before.id)
  if (queue) {
    session.queue.add(text)
    return views.pane(before.id)
  }

  let outcome = 'Nothing was sent.'
  const onTyped = (): void => {
    outcome = `The text was typed, but has not been seen to be taken. See \`callsign capture ${before.id}\` before you send it again.`
  }
  const onSubmitted = (): void => {
    outcome = `The text was submitted, so do not send it again: \`callsign wait ${before.id} --state idle,blocked\` goes on waiting.`
  }
  const deliver = async (limited: AbortSignal): Promise<void> => {
    if (raw) return session.sendKeys(text, before.state === 'asleep', limited)
    // A turn of its own comes after those that are queued.
    if (wait && session.queue.isMoving) await session.until(() => !session.queue.isMoving, limited)
    await session.submit({ text, wait, patient: false, onTyped, onSubmitted }, limited)
  }
  await withTimeout(timeout, signal, deliver, () => `the pane is ${session.state}. ${outcome}`)
  return views.paneAfter(before, session)
}
