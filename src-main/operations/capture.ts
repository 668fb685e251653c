import { openTarget, type Operation } from './operation.ts'

export const capture: Operation<'capture'> = async (context, { target, lines }) => {
  const { screen } = context.supervisor.pane(openTarget(context, target).pane.id)
  const { text } = await screen.capture(lines)
  return { text }
}
