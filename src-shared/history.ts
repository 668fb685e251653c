import type { Conversation } from './model.ts'

/** One message of a conversation, without its tool calls. */
export interface TranscriptMessage {
  by: 'user' | 'agent'
  text: string
  /** In milliseconds. */
  at?: number
}

export interface HistoryProblem {
  path: string
  problem: string
}

export interface IndexState {
  /** Until it is false, the list and a search may both be short of something. */
  indexing: boolean
  /** How much of the waiting work is done, from 0 to 1. */
  progress?: number
  /** What could not be read. The conversations already known from there stay. */
  problems: HistoryProblem[]
}

export interface HistoryPage extends IndexState {
  conversations: Conversation[]
  total: number
}

export interface Project {
  project: string
  total: number
}

export interface Preview {
  conversation: Conversation
  said: TranscriptMessage[]
  /** The place of the first of these among all the messages. */
  from: number
  total: number
  /** The place of the message that best matches the query. */
  match?: number
  /** History is still being read, so there may be more messages. */
  indexing?: true
}

/** An agent's last message. */
export interface Reply {
  text: string
  truncated?: true
  /** Its turn has not ended, or has failed, so this may not be its answer. */
  unfinished?: true
  conversation: Conversation
}

export const PREVIEW_MESSAGES = 30
