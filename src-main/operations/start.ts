import { openTarget, type Operation } from './operation.ts'

/** Wakes a sleeping pane, or runs an ended one again. A running one is left alone. */
export const start: Operation<'start'> = async (context, { target }) => {
  const pane = context.supervisor.pane(openTarget(context, target).pane.id)
  await context.supervisor.start(pane)
  if (pane.state === 'failed') throw pane.endedError()
  return context.views.pane(pane.id)
}
