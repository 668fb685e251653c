import { z } from 'zod'
import type { PlanLimit } from '../../../src-shared/usage.ts'
import type { StatedUsage } from '../../conversations/usage.ts'
import { periodName, planLimit, type AgentUsage } from '../usage.ts'
import { readRollout } from './rollouts.ts'

const number = z.number().nullish()

/** A rollout spells these in snake case, and the app server in camel case. */
const period = z
  .union([
    z
      .object({ used_percent: z.number(), window_minutes: number, resets_at: number })
      .transform((one) => ({ percent: one.used_percent, minutes: one.window_minutes, resetsAt: one.resets_at })),
    z
      .object({ usedPercent: z.number(), windowDurationMins: number, resetsAt: number })
      .transform((one) => ({ percent: one.usedPercent, minutes: one.windowDurationMins, resetsAt: one.resetsAt })),
  ])
  .nullish()
const rateLimits = z.object({ primary: period, secondary: period })

const record = z.union([
  z.object({ type: z.literal('turn_context'), payload: z.object({ model: z.string() }) }),
  z.object({
    type: z.literal('event_msg'),
    payload: z.discriminatedUnion('type', [
      z.object({ type: z.literal('thread_settings_applied'), thread_settings: z.object({ model: z.string() }) }),
      z.object({
        type: z.literal('token_count'),
        info: z
          .object({ last_token_usage: z.object({ total_tokens: z.number() }), model_context_window: number })
          .nullish(),
        rate_limits: z.unknown().optional(),
      }),
    ]),
  }),
])

export function limitsIn(raw: unknown): PlanLimit[] | undefined {
  const { primary, secondary } = rateLimits.safeParse(raw).data ?? {}
  const limits = Object.entries({ Primary: primary, Secondary: secondary }).flatMap(([rank, one]) =>
    one ? planLimit(one.minutes ? periodName(one.minutes) : rank, one.percent, one.resetsAt) : [],
  )
  return limits.length > 0 ? limits : undefined
}

function read(raw: unknown): StatedUsage | undefined {
  const { data } = record.safeParse(raw)
  if (data?.type !== 'event_msg') return data?.payload
  if (data.payload.type === 'thread_settings_applied') return data.payload.thread_settings
  const { info, rate_limits } = data.payload
  return {
    contextTokens: info?.last_token_usage.total_tokens,
    contextWindow: info?.model_context_window,
    limits: limitsIn(rate_limits),
  }
}

/** Its rollout has all that it states, which is no cost. A sub-agent has a rollout of its own. */
export const codexUsage: AgentUsage = {
  log: {
    locate: async (sessionId, env) => (await readRollout(sessionId, env))?.path,
    wanted: /"(token_count|turn_context|thread_settings_applied)"/,
    read,
  },
}
