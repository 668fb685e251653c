import { processOf, requirePlainText, submit, untilState } from '../panes/submit.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { openTarget, paneAfter, withTimeout, type Operation } from './operation.ts'

export const send: Operation<'send'> = async (context, { target, text, wait = false, raw = false, timeout }) => {
  if (raw && wait) throw new CallsignError('INVALID_INPUT', 'Raw bytes begin no turn, so `raw` cannot go with `wait`.')
  if (!raw) requirePlainText(text)
  const before = openTarget(context, target).pane
  const pane = context.supervisor.pane(before.id)
  await context.supervisor.wake(pane)

  await withTimeout(
    context,
    timeout,
    () => `the pane is ${pane.reportedState}.`,
    async (signal) => {
      if (!raw) return submit(pane, { text, wait, patient: false }, signal)
      await untilState(
        pane,
        (state) => state !== 'starting' || (before.state !== 'asleep' && pane.process !== undefined),
        signal,
      )
      processOf(pane).type(text)
    },
  )
  return paneAfter(context, before, pane)
}
