import type { z } from 'zod'
import type { asking, chatItem, chatPage, choice, request, toolCall, usage } from './contract/chat-schemas.ts'
import type { InputOf } from './contract/operations.ts'

export type ChatItem = z.infer<typeof chatItem>
export type ChatPage = z.infer<typeof chatPage>
export type ToolCall = z.infer<typeof toolCall>
export type FileDiff = NonNullable<ToolCall['diffs']>[number]
export type Todo = NonNullable<ChatItem['todos']>[number]
export type Choice = z.infer<typeof choice>
export type Asking = z.infer<typeof asking>
export type ChatRequest = z.infer<typeof request>
export type Usage = z.infer<typeof usage>
export type ChatImage = NonNullable<InputOf<'chatSend'>['images']>[number]

export const PAGE_ITEMS = 50

/** A message that the agent has not been seen to take. */
export interface OutboxMessage {
  id: string
  text: string
  images?: number
  /** Why it will not be, unless it is sent again. */
  unsent?: string
}

export interface SlashCommand {
  /** Without its slash. */
  name: string
  description?: string
  argumentHint?: string
}

/** What its agent offers, and which of that is in force. */
export interface ChatOffer {
  models: Choice[]
  model?: string
  permissionModes: Choice[]
  permissionMode?: string
  commands: SlashCommand[]
}

export const NO_OFFER: ChatOffer = { models: [], permissionModes: [], commands: [] }

/** All of a chat that is in neither its items nor its `Pane`. */
export interface ChatState extends ChatOffer {
  request?: ChatRequest
  outbox: OutboxMessage[]
  draft: string
  /** It has a turn, or a sub-agent's request, that `interrupt` would end. */
  canInterrupt?: true
  /** A set-up command is running or has failed, on a screen that can be attached to as a terminal's is. */
  showsTerminal?: true
  /** Why the earlier turns are missing. */
  problem?: string
}

/** An item in its place, or more text for the one that is there. */
export type ItemChange = { place: number; item: ChatItem } | { place: number; added: string }

/** A follower gets the state, then the last page, and then changes. While a long conversation is read, its end comes as a page with other places. */
export type ChatEvent =
  | { type: 'chat-state'; state: ChatState }
  /** It replaces all that came before, whose places no longer hold. */
  | { type: 'chat-page'; page: ChatPage }
  | { type: 'chat-items'; changes: ItemChange[]; total: number }
