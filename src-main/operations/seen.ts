import { openTarget, type Operation } from './operation.ts'

/** A person has looked at what the agent finished. */
export const seen: Operation<'seen'> = (context, { target }) => {
  const pane = context.supervisor.pane(openTarget(context, target).pane.id)
  if (pane.turn.unseenSince !== undefined) pane.update({ turn: { last: pane.turn.last } })
  return {}
}
