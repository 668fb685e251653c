import type { Usage } from './chat.ts'

/* How the window and the command line put what an agent has stated. */

export type PlanLimit = NonNullable<Usage['limits']>[number]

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

export function formatCost(usd: number): string {
  return usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`
}

/** Nothing is known of a limit from its reset until the agent next states it. */
export function limitsInForce({ limits = [] }: Usage, now: number): PlanLimit[] {
  return limits.filter(({ resetsAt }) => resetsAt === undefined || Date.parse(resetsAt) > now)
}

export function describeLimit({ usedPercent, resetsAt }: PlanLimit): string {
  const used = `${Math.round(usedPercent)}% used`
  return resetsAt === undefined ? used : `${used}, resets ${MOMENT.format(new Date(resetsAt))}`
}
