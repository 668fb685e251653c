import type { ConversationRecord } from './conversations.ts'

export type TitleMaker = (prompt: string, signal: AbortSignal) => Promise<string>
export type TitleWriter = (text: string, signal: AbortSignal) => Promise<void>

/**
 * What naming needs from the agents. Each gives undefined when the conversation's agent does not offer it, and throws
 * MISSING_PROGRAM when its CLI is not installed. Nothing is started until the result is called.
 */
export interface AgentLink {
  titleMaker(conversation: ConversationRecord): TitleMaker | undefined
  titleWriter(conversation: ConversationRecord): TitleWriter | undefined
}
