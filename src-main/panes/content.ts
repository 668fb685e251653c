import type { AgentKind, PaneKind } from '../../src-shared/kinds.ts'
import type { ChatChoices } from '../agents/chat.ts'
import type { AgentSetup } from '../conversations/conversations.ts'

export interface AgentContent extends AgentSetup {
  type: 'agent'
  agent: AgentKind
  /** It is shown as a chat, with what has been chosen there. */
  chat?: ChatChoices
}

/** What a pane holds, as it is saved. */
export type PaneContent =
  /** `typed` is the agent that has its keyboard. The pane is a shell again once that ends. */
  | { type: 'shell'; env: { SHELL?: string }; typed?: AgentContent }
  /** `run` is the Run command of the checkout at its folder. An `editor` closes its pane when it is quit. */
  | { type: 'command'; argv: string[]; role?: 'run' | 'editor' }
  | AgentContent
  /** Of the checkout that its folder is the root of. */
  | { type: 'changes' }

export type ProgramContent = Exclude<PaneContent, { type: 'changes' }>

/** The agent whose conversation the pane holds, be it the pane's own or one that was typed into its shell. */
export function agentIn(content: PaneContent): AgentContent | undefined {
  switch (content.type) {
    case 'agent':
      return content
    case 'shell':
      return content.typed
    case 'command':
    case 'changes':
      return undefined
  }
}

export function isRunContent(content: PaneContent): boolean {
  return content.type === 'command' && content.role === 'run'
}

/** As scripts and windows are told it. */
export function kindOf(content: PaneContent): PaneKind {
  return agentIn(content)?.agent ?? 'shell'
}

/** The variables that are saved with the pane, none of which is a secret. */
export function savedVariables(content: PaneContent): AgentSetup['env'] {
  return { ...agentIn(content)?.env, ...(content.type === 'shell' && content.env) }
}

export function withAgent(content: PaneContent, agent: AgentContent): PaneContent {
  return content.type === 'shell' ? { ...content, typed: agent } : agent
}
