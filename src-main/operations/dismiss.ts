import { openTarget, type Operation } from './operation.ts'

/** A notice from the core's start, or a pane's, has been read, so no window shows it again. */
export const dismiss: Operation<'dismiss'> = (context, input) => {
  if ('notice' in input) context.views.dismiss(input.notice)
  else context.supervisor.pane(openTarget(context, input.target).pane.id).update({ notice: undefined })
  return {}
}
