import type { StatedCost } from '../../conversations/usage.ts'

/* Its mod runs this too, and has no Node. */

/** What one process has added to one conversation's cost. */
export interface Tally {
  /** Claude Code's own total, as last seen. */
  totalUsd: number
  cost: StatedCost
}

/** `isGuess`: it has used a model that it has no price for, and counts that at another's. */
export function withTotal(before: Tally | undefined, totalUsd: number, isGuess: boolean): Tally {
  const cost = before?.cost ?? { tally: `${Date.now()}.${Math.random()}`, usd: 0, earlierUsd: isGuess ? 0 : totalUsd }
  const added = before && !isGuess ? Math.max(0, totalUsd - before.totalUsd) : 0
  return { totalUsd, cost: { ...cost, usd: cost.usd + added, isPartial: cost.isPartial || isGuess } }
}
