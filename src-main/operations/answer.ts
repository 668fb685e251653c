import { CallsignError } from '../../src-shared/errors.ts'
import { requireChat } from '../panes/chat.ts'
import { switchMode, type SwitchScope } from '../sessions/switch-mode.ts'
import type { Operation } from './operation.ts'

export const answer: Operation<'answer', 'caller' | 'targets' | 'views' | keyof SwitchScope> = async (
  context,
  { target, ...given },
) => {
  const { caller, sessions, targets, views } = context
  if (caller.isAgent)
    throw new CallsignError(
      'UNAUTHORIZED',
      'Only a person can answer what an agent asks. Tell the user that it is waiting.',
    )
  const pane = targets.pane(target)
  const session = sessions.get(pane.id)
  if (!session.chat && pane.state !== 'blocked')
    throw new CallsignError('NOT_ASKING', 'It is not asking anything.', { paneId: pane.id })
  const chat = requireChat(session, 'Answer in the window, or with `send --raw`.')
  await chat.answer(given, () => switchMode(context, pane, 'terminal', true))
  return views.pane(pane.id)
}
