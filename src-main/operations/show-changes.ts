import type { Operation } from './operation.ts'

/** A window says which checkouts it shows. Their changed lines are counted until it says otherwise, or goes. */
export const showChanges: Operation<'showChanges', 'checkouts' | 'records' | 'signal'> = (
  { checkouts, records, signal },
  { paths },
) => {
  const shown = paths.flatMap((path) => records.worktrees.at(path) ?? []).filter(({ state }) => state === 'present')
  checkouts.counts.show(signal, shown)
  return {}
}
