import type { ModEntry } from '../../src-main/agents/claude/usage.ts'
import { usageFileName } from '../../src-main/agents/embedded/usage-file.ts'
import type { Sandbox } from './sandbox.ts'

interface Figures {
  tokens?: number
  usd?: number
  rateLimits?: ModEntry['rateLimits']
}

/** Writes a launch's file as the mod inside Claude Code does, from figures by session id. The window is 200,000. */
export function stateUsage(box: Sandbox, launch: string, figures: Record<string, Figures>) {
  const entries = Object.entries(figures).map(([sessionId, { tokens, usd = 0, rateLimits = [] }]) => {
    const context = { tokens, window: 200_000 }
    return [sessionId, { model: 'claude-opus-5-6', context, rateLimits, cost: { tally: launch, usd } }]
  })
  return box.write(`data/run/usage/${usageFileName('claude', launch)}`, Object.fromEntries(entries))
}
