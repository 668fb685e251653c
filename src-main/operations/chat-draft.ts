import { requireChat } from '../panes/chat.ts'
import type { Operation } from './operation.ts'

export const chatDraft: Operation<'chatDraft', 'sessions' | 'targets'> = ({ sessions, targets }, { target, text }) => {
  requireChat(sessions.get(targets.pane(target).id)).setDraft(text)
  return {}
}
