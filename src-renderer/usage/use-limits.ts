import { useEffect, useState } from 'react'
import type { Usage } from '../../src-shared/chat.ts'
import { limitsInForce, type PlanLimit } from '../../src-shared/usage.ts'

/** A timer cannot wait for as long as a plan's period can last. */
const LONGEST_WAIT_MS = 24 * 60 * 60 * 1000

/** Each goes when it resets, so that a pane at rest does not warn for ever. */
export function useLimits(usage: Usage): PlanLimit[] {
  const [now, setNow] = useState(Date.now)
  const limits = limitsInForce(usage, now)
  const nextReset = Math.min(...limits.map(({ resetsAt }) => (resetsAt ? Date.parse(resetsAt) : Infinity)))
  useEffect(() => {
    if (nextReset === Infinity) return undefined
    const timer = setTimeout(() => setNow(Date.now()), Math.min(nextReset - Date.now(), LONGEST_WAIT_MS))
    return () => clearTimeout(timer)
  }, [nextReset, now])
  return limits
}
