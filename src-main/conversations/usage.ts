import type { Usage } from '../../src-shared/chat.ts'

/** Each replaces the one before. One that is left out stays as it was, and null says that it is no longer known. */
interface Figures {
  model?: string
  contextTokens?: number | null
  contextWindow?: number | null
  limits?: Usage['limits']
}

/**
 * An agent's own total cannot be saved as it is: a fork begins with its parent's, and a process that is killed loses
 * some of it. So each process keeps a tally of what it has added, which can be heard twice and still counts once.
 */
export interface StatedCost {
  tally: string
  usd: number
  /** The agent's total when the tally began. */
  earlierUsd?: number
  /** It has also used a model whose price it does not know. */
  isPartial?: boolean
}

/** What an agent says of one conversation. */
export interface StatedUsage extends Figures {
  cost?: StatedCost
}

interface SavedCost {
  /** What was spent before the first of `tallies`. */
  earlierUsd: number
  tallies: Record<string, number>
  isPartial?: true
}

export interface SavedUsage extends Figures {
  cost?: SavedCost
}

/** Only a process that has just ended can still be heard from. */
const TALLIES_KEPT = 8

const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0)

function laterFigures(before: Figures, later: Figures): Figures {
  const { model = before.model, contextTokens = before.contextTokens, limits = before.limits } = later
  const isOtherModel = before.model !== undefined && model !== before.model
  const { contextWindow = isOtherModel ? null : before.contextWindow } = later
  return { model, contextTokens, contextWindow, limits }
}

/** Two statements of one process as one. */
export function restated(before: StatedUsage, later: StatedUsage): StatedUsage {
  return { ...laterFigures(before, later), cost: later.cost ?? before.cost }
}

function withTally(saved: SavedCost | undefined, stated: StatedCost, isFork: boolean): SavedCost {
  const { earlierUsd, tallies } = saved ?? { earlierUsd: isFork ? 0 : (stated.earlierUsd ?? 0), tallies: {} }
  const grown = stated.usd > (tallies[stated.tally] ?? 0) ? { ...tallies, [stated.tally]: stated.usd } : tallies
  const all = Object.entries(grown)
  return {
    earlierUsd: earlierUsd + sum(all.slice(0, -TALLIES_KEPT).map(([, usd]) => usd)),
    tallies: Object.fromEntries(all.slice(-TALLIES_KEPT)),
    isPartial: saved?.isPartial || stated.isPartial || undefined,
  }
}

interface WithUsage {
  usage?: SavedUsage
  forkedFrom?: string
}

export function withStated({ usage = {}, forkedFrom }: WithUsage, stated: StatedUsage): SavedUsage {
  const cost = stated.cost ? withTally(usage.cost, stated.cost, forkedFrom !== undefined) : usage.cost
  return { ...laterFigures(usage, stated), cost }
}

/** Without the noise that adding fractions leaves. */
export function totalUsd(amounts: number[]): number {
  return Number(sum(amounts).toFixed(6))
}

export function spentUsd({ earlierUsd, tallies }: SavedCost): number {
  return totalUsd([earlierUsd, ...Object.values(tallies)])
}

/** What is saved, brought up to date by what a running agent has said since. */
export function describeUsage(conversation: WithUsage, stated: StatedUsage = {}): Usage | undefined {
  const { model, contextTokens, contextWindow, limits, cost } = withStated(conversation, stated)
  const costUsd = (cost && spentUsd(cost)) || undefined
  const usage: Usage = {
    model,
    contextTokens: contextTokens ?? undefined,
    contextWindow: contextWindow || undefined,
    costUsd,
    costIsPartial: costUsd === undefined ? undefined : cost?.isPartial,
    limits: limits?.length ? limits : undefined,
  }
  return Object.values(usage).some((value) => value !== undefined) ? usage : undefined
}
