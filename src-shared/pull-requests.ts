import type { PullRequest } from './contract/pull-request.ts'

export function isOpen({ state }: PullRequest): boolean {
  return state === 'open' || state === 'draft'
}

/** As in "open, 1 of 3 checks failed: lint". */
export function describeState({ state, checks }: PullRequest): string {
  if (!checks) return state
  const { passed, pending, failed } = checks
  const all = passed + pending + failed.length
  const ofAll = (count: number): string =>
    all === 1 ? '1 check' : `${count === all ? '' : `${count} of `}${all} checks`
  if (failed.length > 0) return `${state}, ${ofAll(failed.length)} failed: ${failed.join(', ')}`
  return `${state}, ${pending > 0 ? `${ofAll(pending)} pending` : `${ofAll(passed)} passed`}`
}
