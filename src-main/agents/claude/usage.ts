import { z } from 'zod'
import type { PlanLimit } from '../../../src-shared/usage.ts'
import type { StatedUsage } from '../../conversations/usage.ts'
import { planLimit, type AgentUsage } from '../usage.ts'
import { locateTranscript } from './transcripts.ts'

const count = z.number().default(0)
/** Of a reply: how many tokens it was given. */
export const inputTokens = z
  .object({ input_tokens: count, cache_read_input_tokens: count, cache_creation_input_tokens: count })
  .transform((counts) => Object.values(counts).reduce((sum, tokens) => sum + tokens))

const modEntry = z.object({
  model: z.string(),
  context: z.object({ tokens: z.number().optional(), window: z.number().optional() }),
  rateLimits: z.array(z.object({ kind: z.string(), percentUsed: z.number(), resetsAt: z.string().optional() })),
  cost: z
    .object({
      tally: z.string(),
      usd: z.number(),
      earlierUsd: z.number().optional(),
      isPartial: z.boolean().optional(),
    })
    .optional(),
})
export type ModEntry = z.infer<typeof modEntry>

const record = z.union([
  z.object({ subtype: z.literal('compact_boundary'), isSidechain: z.literal(false).optional() }),
  z.object({
    type: z.literal('assistant'),
    isSidechain: z.literal(false).optional(),
    requestedModel: z.string().optional(),
    message: z.object({ model: z.string().refine((model) => model !== '<synthetic>'), usage: inputTokens }),
  }),
])

const LIMIT_NAMES: Partial<Record<string, string>> = { five_hour: '5-hour', seven_day: 'Weekly', spend_limit: 'Spend' }

export function claudeLimit(kind: string, percent: number, resetsAt: number | string | undefined): PlanLimit {
  const name = LIMIT_NAMES[kind] ?? kind.replace(/^seven_day/, 'Weekly').replaceAll('_', ' ')
  return planLimit(name, percent, resetsAt)
}

function readEntry(raw: unknown): StatedUsage | undefined {
  const { data } = modEntry.safeParse(raw)
  if (!data) return undefined
  const { model, context, rateLimits, cost } = data
  const limits = rateLimits.map(({ kind, percentUsed, resetsAt }) => claudeLimit(kind, percentUsed, resetsAt))
  return {
    model,
    contextTokens: context.tokens ?? null,
    contextWindow: context.window ?? null,
    // A process knows of none until its first reply.
    limits: limits.length > 0 ? limits : undefined,
    cost,
  }
}

function read(raw: unknown): StatedUsage | undefined {
  const { data } = record.safeParse(raw)
  if (!data || !('message' in data)) return data && { contextTokens: null }
  return { model: data.requestedModel ?? data.message.model, contextTokens: data.message.usage }
}

/** A mod states everything. Where mods do not run, the transcript still has the model and the tokens. */
export const claudeUsage: AgentUsage = {
  readEntry,
  log: { locate: locateTranscript, wanted: /"(input_tokens|compact_boundary)"/, read },
}
