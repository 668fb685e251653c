import { openTarget, type Operation } from './operation.ts'

/** A notice from the core's start, or a pane's notice or failed turn, has been read, so no window shows it again. */
export const dismiss: Operation<'dismiss'> = (context, input) => {
  if ('notice' in input) {
    context.views.dismiss(input.notice)
    return {}
  }
  const pane = context.supervisor.pane(openTarget(context, input.target).pane.id)
  if (pane.notice !== undefined) pane.update({ notice: undefined })
  else if (pane.turn.last?.error !== undefined) pane.update({ turn: {} })
  return {}
}
