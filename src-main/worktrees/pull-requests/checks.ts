import { z } from 'zod'
import type { PullRequest } from '../../../src-shared/contract/pull-request.ts'

const text = z.string().nullish()

/** One of gh's `statusCheckRollup`: a check run, or a commit status, which has only `context` and `state`. */
export const check = z.object({
  name: text,
  workflowName: text,
  status: text,
  conclusion: text,
  context: text,
  state: text,
  startedAt: text,
})
type Check = z.infer<typeof check>

const PASSED = new Set(['SUCCESS', 'NEUTRAL', 'SKIPPED'])
const PENDING = new Set(['EXPECTED', 'REQUESTED', 'WAITING', 'QUEUED', 'PENDING', 'IN_PROGRESS'])

const nameOf = ({ name, context }: Check): string => name ?? context ?? ''
const outcomeOf = ({ state, status, conclusion }: Check): string =>
  state ?? (status === 'COMPLETED' ? conclusion : status) ?? ''

/** gh gives a run that has not started the year 1, though it is the latest. */
const ageOrder = (run: Check): string => (PENDING.has(outcomeOf(run)) ? '9' : (run.startedAt ?? ''))

/** A check that was run again is listed once for each run, and only the last counts. */
export function summarise(runs: Check[]): PullRequest['checks'] {
  const inOrder = runs.toSorted((one, other) => ageOrder(one).localeCompare(ageOrder(other)))
  const latest = [...new Map(inOrder.map((run) => [`${run.workflowName}\n${nameOf(run)}`, run])).values()]
  if (latest.length === 0) return undefined
  const count = (outcomes: Set<string>): number => latest.filter((run) => outcomes.has(outcomeOf(run))).length
  const failed = latest.filter((run) => !PASSED.has(outcomeOf(run)) && !PENDING.has(outcomeOf(run)))
  return { passed: count(PASSED), pending: count(PENDING), failed: failed.map(nameOf).sort() }
}
