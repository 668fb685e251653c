import { CallsignError } from '../../src-shared/errors.ts'
import { requirePlainText, submit, untilState } from '../sessions/terminal/submit.ts'
import { openTarget, paneAfter, refuseWaitOnSelf, withTimeout, type Operation } from './operation.ts'

export const send: Operation<'send'> = async (context, { target, text, wait = false, raw = false, timeout }) => {
  if (raw && wait) throw new CallsignError('INVALID_INPUT', 'Raw bytes begin no turn, so `raw` cannot go with `wait`.')
  if (!raw) requirePlainText(text)
  const before = openTarget(context, target).pane
  const pane = context.supervisor.pane(before.id)
  if (wait) refuseWaitOnSelf(context, pane.id)
  await context.supervisor.wake(pane)

  let outcome = 'Nothing was sent.'
  const onTyped = (): void => {
    outcome = `The text was typed, but has not been seen to be taken. See \`callsign capture ${pane.id}\` before you send it again.`
  }
  const onSubmitted = (): void => {
    outcome = `The text was submitted, so do not send it again: \`callsign wait ${pane.id} --state idle,blocked\` goes on waiting.`
  }
  await withTimeout(
    context,
    timeout,
    () => `the pane is ${pane.reportedState}. ${outcome}`,
    async (signal) => {
      if (!raw) return submit(pane, { text, wait, patient: false, onTyped, onSubmitted }, signal)
      await untilState(
        pane,
        (state) => state !== 'starting' || (before.state !== 'asleep' && pane.process !== undefined),
        signal,
      )
      await pane.process?.requireRoomFor(text)
      if (!pane.process) throw pane.endedError()
      pane.press(text, 'script')
    },
  )
  return paneAfter(context, before, pane)
}
