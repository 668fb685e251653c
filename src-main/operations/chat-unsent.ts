import { requireChat } from '../panes/chat.ts'
import type { Operation } from './operation.ts'

export const chatUnsent: Operation<'chatUnsent', 'sessions' | 'targets'> = (
  { sessions, targets },
  { target, id, action },
) => {
  const chat = requireChat(sessions.get(targets.pane(target).id))
  if (action === 'send') chat.sendAgain(id)
  else chat.discard(id)
  return {}
}
