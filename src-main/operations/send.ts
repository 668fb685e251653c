import { CallsignError } from '../../src-shared/errors.ts'
import { requirePlainText } from '../panes/session.ts'
import { withTimeout } from '../system/timeout.ts'
import type { Operation } from './operation.ts'

export const send: Operation<'send', 'caller' | 'sessions' | 'signal' | 'targets' | 'views'> = async (
  { caller, sessions, signal, targets, views },
  { target, text, wait = false, raw = false, timeout },
) => {
  if (raw && wait) throw new CallsignError('INVALID_INPUT', 'Raw bytes begin no turn, so `raw` cannot go with `wait`.')
  if (!raw) requirePlainText(text)
  const before = targets.pane(target)
  if (wait) caller.refuseWaitOn(before.id)
  const session = await sessions.awake(before.id)

  let outcome = 'Nothing was sent.'
  const onTyped = (): void => {
    outcome = `The text was typed, but has not been seen to be taken. See \`callsign capture ${before.id}\` before you send it again.`
  }
  const onSubmitted = (): void => {
    outcome = `The text was submitted, so do not send it again: \`callsign wait ${before.id} --state idle,blocked\` goes on waiting.`
  }
  const deliver = (limited: AbortSignal): Promise<void> =>
    raw
      ? session.sendKeys(text, before.state === 'asleep', limited)
      : session.submit({ text, wait, patient: false, onTyped, onSubmitted }, limited)
  await withTimeout(timeout, signal, deliver, () => `the pane is ${session.state}. ${outcome}`)
  return views.paneAfter(before, session)
}
