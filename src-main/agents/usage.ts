import type { PlanLimit } from '../../src-shared/usage.ts'
import type { StatedCost, StatedUsage } from '../conversations/usage.ts'
import type { Environment } from '../system/environment.ts'

/** A log that the agent adds its figures to as it works. */
export interface UsageLog {
  locate(sessionId: string, env: Environment): Promise<string | undefined>
  /** Only lines that match are parsed. */
  wanted: RegExp
  read(record: unknown): StatedUsage | undefined
}

/** The ways in which an agent states its model, context, cost and plan limits. A chat's driver hears most by itself. */
export interface AgentUsage {
  /** Reads one conversation's entry in the file that Callsign's code inside the agent keeps (`embedded/usage-file.ts`). */
  readEntry?(entry: unknown): StatedUsage | undefined
  /** For a conversation that has no such entry. */
  log?: UsageLog
  /** For an agent whose store has the whole of a conversation's own cost. */
  readCost?(sessionId: string, env: Environment): Promise<StatedCost | undefined>
}

const MINUTES = { hour: 60, day: 24 * 60 }
const PERIODS: Partial<Record<number, string>> = { 1: 'Daily', 7: 'Weekly', 30: 'Monthly' }

export function periodName(minutes: number): string {
  const days = minutes / MINUTES.day
  if (Number.isInteger(days)) return PERIODS[days] ?? `${days}-day`
  return minutes % MINUTES.hour === 0 ? `${minutes / MINUTES.hour}-hour` : `${minutes}-minute`
}

/** `resetsAt` is in seconds, or in ISO 8601. */
export function planLimit(name: string, percent: number, resetsAt: number | string | null | undefined): PlanLimit {
  const reset = new Date(typeof resetsAt === 'number' ? resetsAt * 1000 : (resetsAt ?? Number.NaN))
  return {
    name,
    usedPercent: Number(percent.toFixed(1)),
    resetsAt: Number.isNaN(reset.getTime()) ? undefined : reset.toISOString(),
  }
}
