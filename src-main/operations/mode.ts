import { switchMode, type SwitchScope } from '../sessions/switch-mode.ts'
import type { Operation } from './operation.ts'

export const mode: Operation<'mode', 'environmentKnown' | 'targets' | 'views' | keyof SwitchScope> = async (
  context,
  input,
) => {
  await context.environmentKnown
  const pane = context.targets.pane(input.target)
  await switchMode(context, pane, input.mode, input.force ?? false)
  return context.views.pane(pane.id)
}
