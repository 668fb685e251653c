import { focus } from './focus.ts'
import type { Operation } from './operation.ts'

export const zoom: Operation<'zoom', 'listeningPorts' | 'records' | 'targets' | 'views' | 'windows'> = async (
  context,
  { target, off },
) => {
  const pane = await focus(context, { target })
  context.windows.reveal(pane.id, !off)
  return pane
}
