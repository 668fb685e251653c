import { useEffect, useReducer } from 'react'
import type { Usage } from '../../src-shared/chat.ts'
import { limitsInForce, type PlanLimit } from '../../src-shared/usage.ts'

/** A timer cannot wait for as long as a plan's period can last. */
const LONGEST_WAIT_MS = 24 * 60 * 60 * 1000

/** Each goes when it resets, so that a pane at rest does not warn for ever. */
export function useLimits(usage: Usage): PlanLimit[] {
  const [looks, lookAgain] = useReducer((count: number) => count + 1, 0)
  const limits = limitsInForce(usage, Date.now())
  const nextReset = Math.min(...limits.map(({ resetsAt }) => (resetsAt ? Date.parse(resetsAt) : Infinity)))
  useEffect(() => {
    if (nextReset === Infinity) return undefined
    const timer = setTimeout(lookAgain, Math.min(nextReset - Date.now(), LONGEST_WAIT_MS))
    return () => clearTimeout(timer)
  }, [nextReset, looks])
  return limits
}
