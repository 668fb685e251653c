import type { AgentKind } from '../../src-shared/kinds.ts'
import type { SavedConversation } from '../conversations/authority.ts'
import type { ConversationRecord } from '../conversations/conversations.ts'
import { agentIn, withAgent, type AgentContent } from './content.ts'
import type { PaneRecord } from './pane-table.ts'
import type { Records } from './records.ts'

/* Which conversation each agent pane holds. Call these inside a transaction. */

export function conversationOf({ names }: Records, pane: PaneRecord): ConversationRecord | undefined {
  return pane.handle === undefined ? undefined : names.get(pane.handle)
}

export function holderOf({ names, panes }: Records, agent: AgentKind, sessionId: string): PaneRecord | undefined {
  const conversation = names.findSession(agent, sessionId)
  return conversation && panes.holding(conversation.handle)
}

/** The pane shows a conversation that has no id yet. One that is already pending stays, with its name. */
export function holdPending(records: Records, pane: PaneRecord): void {
  const current = conversationOf(records, pane)
  if (current?.sessionId === undefined) return
  records.panes.setHandle(pane.id, records.names.createPending(current.agent, pane.lastCwd ?? pane.cwd).handle)
}

/** The pane shows a saved conversation. Its pending handle binds to it, unless the agent `switched` to it from that one. */
export function holdSaved(records: Records, pane: PaneRecord, saved: SavedConversation, switched: boolean): void {
  const current = records.names.get(pane.handle ?? '')
  const { handle } =
    current.sessionId === undefined && !switched
      ? records.names.bind(current.handle, saved)
      : records.names.observe(current.agent, saved, pane.lastCwd ?? pane.cwd)
  records.panes.setHandle(pane.id, handle)
  const setup = agentIn(pane.content)
  if (setup) records.names.noteSetup(handle, setup)
  records.names.discardIfPending(current.handle)
}

/** Its agent has said where it really keeps its config. */
export function holdConfig({ panes }: Records, paneId: string, config: AgentContent['env']): void {
  const pane = panes.find(paneId)
  const agent = pane && agentIn(pane.content)
  if (agent) panes.setContent(paneId, withAgent(pane.content, { ...agent, env: { ...agent.env, ...config } }))
}
