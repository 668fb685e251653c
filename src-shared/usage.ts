import type { z } from 'zod'
import type { Usage } from './chat.ts'
import type { taskCost } from './contract/worktrees.ts'
import { countOf } from './count-of.ts'

/* How the window and the command line put what an agent has stated. */

export type PlanLimit = NonNullable<Usage['limits']>[number]
export type TaskCost = z.infer<typeof taskCost>

/** From here on an agent will soon compact its context, or be stopped by its plan. */
const NEARLY_FULL_PERCENT = 80
const MOMENT = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' })

export function isNearlyFull(percent: number | undefined): boolean {
  return percent !== undefined && percent >= NEARLY_FULL_PERCENT
}

export function contextPercent({ contextTokens, contextWindow }: Usage): number | undefined {
  if (contextTokens === undefined || !contextWindow) return undefined
  return Math.min(100, Math.round((contextTokens / contextWindow) * 100))
}

export function describeContext({ contextTokens, contextWindow }: Usage): string | undefined {
  if (contextTokens === undefined) return undefined
  const counts = [contextTokens, contextWindow || []].flat()
  return `${counts.map((count) => count.toLocaleString('en')).join(' of ')} tokens`
}

/** One that leaves something out has a plus sign. */
export function formatCost({ costUsd, costIsPartial }: Pick<Usage, 'costUsd' | 'costIsPartial'>): string | undefined {
  if (!costUsd) return undefined
  return `${costUsd < 0.005 ? '<$0.01' : `$${costUsd.toFixed(2)}`}${costIsPartial ? '+' : ''}`
}

export function describeCost(usage: Usage): string | undefined {
  const cost = formatCost({ costUsd: usage.costUsd })
  return cost && usage.costIsPartial ? `${cost}, and more on a model with no price` : cost
}

export function formatTaskCost({ usd, unstated }: TaskCost): string | undefined {
  return formatCost({ costUsd: usd, costIsPartial: unstated > 0 || undefined })
}

export function describeTaskCost({ usd, conversations, unstated }: TaskCost): string | undefined {
  const [cost, all] = [formatCost({ costUsd: usd }), countOf(conversations, 'conversation')]
  if (cost === undefined) return undefined
  if (unstated === 0) return `It has cost ${cost}, in ${all}.`
  return `It has cost at least ${cost}. The cost of ${unstated} of its ${all} is not stated in full.`
}

/** Nothing is known of a limit from its reset until the agent next states it. */
export function limitsInForce({ limits = [] }: Usage, now: number): PlanLimit[] {
  return limits.filter(({ resetsAt }) => resetsAt === undefined || Date.parse(resetsAt) > now)
}

export function describeLimit({ usedPercent, resetsAt }: PlanLimit): string {
  const used = `${Math.round(usedPercent)}% used`
  return resetsAt === undefined ? used : `${used}, resets ${MOMENT.format(new Date(resetsAt))}`
}
