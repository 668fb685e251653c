import { openTarget, type Operation } from './operation.ts'

/** A person has looked at what the agent finished. */
export const seen: Operation<'seen'> = (context, { target }) => {
  context.supervisor.pane(openTarget(context, target).pane.id).update({ unseen: false })
  return {}
}
