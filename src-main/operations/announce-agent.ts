import { ADAPTERS } from '../agents/adapters.ts'
import { opensConversation } from '../agents/flags.ts'
import { TerminalSession } from '../sessions/terminal/terminal-session.ts'
import type { Operation } from './operation.ts'

/** A shell is about to run an agent. With no `launch` in the answer, it runs as it was typed and claims nothing. */
export const announceAgent: Operation<'announceAgent', 'caller' | 'sessions' | 'signal'> = (
  { caller, sessions, signal },
  typed,
) => {
  const session = caller.pane && sessions.get(caller.pane.id)
  const isFollowed = session instanceof TerminalSession && opensConversation(typed.args, ADAPTERS[typed.kind].flagRules)
  return isFollowed ? session.announceAgent(typed, signal) : {}
}
