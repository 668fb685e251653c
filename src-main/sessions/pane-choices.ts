import type { AgentKind } from '../../src-shared/kinds.ts'
import type { ChatChoices, TerminalTraces } from '../agents/chat.ts'
import type { Session } from '../panes/session.ts'
import { chatOf } from './launch/chat-plan.ts'

/**
 * Notes what a pane shows of its model and permission mode. The result gives them, and asks the agent's store for the
 * rest. With no session it has only the store.
 */
export async function traceChoices(
  agent: AgentKind,
  session: Session | undefined,
  started: Pick<TerminalTraces, 'env' | 'args'>,
): Promise<(sessionId: string | undefined) => Promise<ChatChoices>> {
  const known = session?.chat?.choices
  const showsInputBox = !known && session !== undefined && ['idle', 'working'].includes(session.status.state)
  const screen = showsInputBox ? (await session.text()).split('\n') : []
  const given = session?.status.sleep?.choices ?? session?.status.givenChoices
  return async (sessionId) => known ?? chatOf(agent).terminalChoices({ ...started, screen, given, sessionId })
}
