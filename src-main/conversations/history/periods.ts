import { CallsignError } from '../../../src-shared/errors.ts'

const HOUR_MS = 3_600_000
const UNIT_MS: Record<string, number> = { h: HOUR_MS, d: 24 * HOUR_MS, w: 7 * 24 * HOUR_MS }
const AGE = /^(\d{1,5})([hdw])$/
const DATE = /^(\d{4}-\d\d-\d\d)([T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?$/

/** In milliseconds. Both ends belong to it. */
export interface Period {
  since?: number
  until?: number
}

/** `Date` alone would take 30 February for a day in March. */
function isOnCalendar(day: string): boolean {
  return new Date(day).toJSON()?.startsWith(day) ?? false
}

function momentOf(end: keyof Period, text: string | undefined, now: number): number | undefined {
  if (text === undefined) return undefined
  const [, count, unit = ''] = AGE.exec(text.trim()) ?? []
  if (count !== undefined) return now - Number(count) * (UNIT_MS[unit] ?? 0)
  const [, day = '', time = end === 'since' ? 'T00:00' : 'T23:59:59.999'] = DATE.exec(text.trim()) ?? []
  const moment = Date.parse(`${day}T${time.slice(1)}`)
  if (isOnCalendar(day) && !Number.isNaN(moment)) return moment
  const forms = 'a day such as 2026-03-31, a time such as 2026-03-31T14:00, or an age such as 12h, 7d or 2w'
  throw new CallsignError('INVALID_INPUT', `${end} must be ${forms}, and "${text.slice(0, 40)}" is not.`)
}

/** A day is whole, and like a time with no zone it is this machine's. */
export function periodOf(given: { since?: string; until?: string }, now: number = Date.now()): Period {
  const [since, until] = [momentOf('since', given.since, now), momentOf('until', given.until, now)]
  if (since !== undefined && until !== undefined && since > until)
    throw new CallsignError('INVALID_INPUT', `The period ends (${given.until}) before it begins (${given.since}).`)
  return { since, until }
}
