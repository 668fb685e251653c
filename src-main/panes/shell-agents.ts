import type { AgentKind } from '../../src-shared/kinds.ts'
import type { NameOffer } from '../../src-shared/names.ts'
import type { AgentSetup } from '../conversations/conversations.ts'
import { conversationOf } from './holding.ts'
import type { PaneRecord } from './pane-table.ts'
import type { Records } from './records.ts'

/* A shell's pane holds a conversation for as long as an agent has its keyboard. Call these inside a transaction. */

export interface ShellAgent {
  kind: AgentKind
  cwd: string
  setup: AgentSetup
  /** What its unsaved conversation was called when it was suspended. */
  pendingName?: NameOffer
}

function shellVariables({ env: { SHELL } }: PaneRecord): PaneRecord['env'] {
  return SHELL ? { SHELL } : {}
}

export function enterAgent({ names, panes }: Records, paneId: string, agent: ShellAgent): void {
  const { kind, cwd, setup, pendingName } = agent
  const { handle } = names.createPending(kind, cwd)
  if (pendingName) names.offer(handle, pendingName)
  names.noteSetup(handle, setup)
  panes.setLastCwd(paneId, cwd)
  panes.setEnv(paneId, { ...setup.env, ...shellVariables(panes.get(paneId)) })
  panes.setArgs(paneId, setup.args)
  panes.setHandle(paneId, handle)
}

/** Returns the name of a conversation that was never saved, which goes with its agent. */
export function leaveAgent(records: Records, paneId: string): NameOffer | undefined {
  const { names, panes } = records
  const pane = panes.find(paneId)
  const conversation = pane?.inShell && conversationOf(records, pane)
  if (!pane || !conversation) return undefined
  panes.setHandle(paneId, undefined)
  panes.setArgs(paneId, [])
  panes.setEnv(paneId, shellVariables(pane))
  names.discardIfPending(conversation.handle)
  return conversation.sessionId === undefined ? conversation.name : undefined
}
