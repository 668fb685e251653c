import { requireChat } from '../panes/chat.ts'
import type { Operation } from './operation.ts'

export const chatChoose: Operation<'chatChoose', 'sessions' | 'targets'> = async (
  { sessions, targets },
  { target, ...choices },
) => {
  await requireChat(sessions.get(targets.pane(target).id)).choose(choices)
  return {}
}
