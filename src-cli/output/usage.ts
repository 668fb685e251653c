import type { Usage } from '../../src-shared/chat.ts'
import {
  contextPercent,
  describeContext,
  describeCost,
  describeLimit,
  isNearlyFull,
  limitsInForce,
} from '../../src-shared/usage.ts'

export function usageFields(usage: Usage = {}): Record<string, string | undefined> {
  const percent = contextPercent(usage)
  const share = percent === undefined ? '' : ` (${percent}%${isNearlyFull(percent) ? ', nearly full' : ''})`
  const limits = limitsInForce(usage, Date.now()).map((limit) => `${limit.name} limit ${describeLimit(limit)}`)
  return {
    Model: usage.model,
    Context: describeContext(usage)?.concat(share),
    Cost: describeCost(usage),
    Plan: limits.join('. ') || undefined,
  }
}
