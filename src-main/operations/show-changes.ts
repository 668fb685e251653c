import type { Operation } from './operation.ts'

/** A window says which checkouts it shows. Their changes and pull requests are followed until it says otherwise, or goes. */
export const showChanges: Operation<'showChanges', 'checkouts' | 'pullRequests' | 'records' | 'signal'> = (
  { checkouts, pullRequests, records, signal },
  { paths },
) => {
  const shown = paths.flatMap((path) => records.worktrees.at(path) ?? []).filter(({ state }) => state === 'present')
  checkouts.counts.show(signal, shown)
  const linked = shown.flatMap(({ role, path }) => (role === 'linked' ? path : []))
  pullRequests.times.show(signal, linked)
  return {}
}
