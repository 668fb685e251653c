import { requireChat } from '../panes/chat.ts'
import type { Operation } from './operation.ts'

export const chatSend: Operation<'chatSend', 'sessions' | 'targets'> = (
  { sessions, targets },
  { target, text, images = [] },
) => {
  requireChat(sessions.get(targets.pane(target).id)).post(text, images)
  return {}
}
