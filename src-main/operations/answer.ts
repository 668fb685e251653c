import { CallsignError } from '../../src-shared/errors.ts'
import { switchMode, type SwitchScope } from '../sessions/switch-mode.ts'
import type { Operation } from './operation.ts'

export const answer: Operation<'answer', 'caller' | 'targets' | 'views' | keyof SwitchScope> = async (
  context,
  { target, ...given },
) => {
  const { caller, sessions, targets, views } = context
  if (caller.starter !== undefined)
    throw new CallsignError(
      'UNAUTHORIZED',
      'Only a person can answer what an agent asks. Tell the user that it is waiting.',
    )
  const pane = targets.pane(target)
  await sessions.get(pane.id).answer(given, () => switchMode(context, pane, 'terminal', true))
  return views.pane(pane.id)
}
