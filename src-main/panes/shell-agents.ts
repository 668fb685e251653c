import type { NameOffer } from '../../src-shared/names.ts'
import { withAgent, type AgentContent } from './content.ts'
import { conversationOf } from './holding.ts'
import type { Records } from './records.ts'

/* A shell's pane holds a conversation for as long as an agent has its keyboard. Call these inside a transaction. */

export interface ShellAgent {
  content: AgentContent
  cwd: string
  /** What its unsaved conversation was called when it was suspended. */
  pendingName?: NameOffer
}

export function enterAgent({ names, panes }: Records, paneId: string, { content, cwd, pendingName }: ShellAgent): void {
  const { handle } = names.createPending(content.agent, cwd)
  if (pendingName) names.offer(handle, pendingName)
  names.noteSetup(handle, content)
  panes.setLastCwd(paneId, cwd)
  panes.setContent(paneId, withAgent(panes.get(paneId).content, content))
  panes.setHandle(paneId, handle)
}

/** Returns the name of a conversation that was never saved, which goes with its agent. */
export function leaveAgent(records: Records, paneId: string): NameOffer | undefined {
  const { names, panes } = records
  const pane = panes.find(paneId)
  const conversation = pane && conversationOf(records, pane)
  if (pane?.content.type !== 'shell' || !conversation) return undefined
  panes.setHandle(paneId, undefined)
  panes.setContent(paneId, { ...pane.content, typed: undefined })
  names.discardIfPending(conversation.handle)
  return conversation.sessionId === undefined ? conversation.name : undefined
}
