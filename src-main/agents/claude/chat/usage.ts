import { z } from 'zod'
import type { PlanLimit } from '../../../../src-shared/usage.ts'
import { claudeLimit } from '../usage.ts'

const period = z.object({ utilization: z.number().optional(), resetsAt: z.number().optional() })
const limitInfo = period.extend({
  rateLimitType: z.string().optional(),
  unifiedWindows: z.record(z.string(), period).optional(),
})
const usageAnswer = z.object({ session: z.object({ total_cost_usd: z.number() }) })

/** Of a `rate_limit_event`. Without the list of periods, it tells only of the one that is nearest its end. */
export function limitsIn(raw: unknown): PlanLimit[] | undefined {
  const { data } = limitInfo.safeParse(raw)
  const periods = data?.unifiedWindows ?? (data?.rateLimitType ? { [data.rateLimitType]: data } : {})
  const limits = Object.entries(periods).flatMap(([kind, { utilization, resetsAt }]) =>
    utilization === undefined ? [] : claudeLimit(kind, utilization * 100, resetsAt),
  )
  return limits.length > 0 ? limits : undefined
}

/** Of the answer to `get_usage`. */
export function openingTotal(answer: unknown): number {
  return usageAnswer.parse(answer).session.total_cost_usd
}
