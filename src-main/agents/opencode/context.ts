import type { StatedUsage } from '../../conversations/usage.ts'

/** The part of a message that says how full the context was. Its plugin runs this too, and has no zod. */
export interface CountedMessage {
  role: string
  /** A compaction's is `true`. */
  summary?: unknown
  providerID?: string
  modelID?: string
  tokens?: { input: number; output: number; reasoning?: number; cache: { read: number; write: number } }
}

/** Nothing, unless it is a reply that has been counted. A compaction's count is of what it replaces. */
export function contextTokensOf({ role, summary, tokens }: CountedMessage): StatedUsage['contextTokens'] {
  if (role !== 'assistant' || !tokens?.output) return undefined
  const { input, output, reasoning = 0, cache } = tokens
  return summary === true ? null : input + output + reasoning + cache.read + cache.write
}
