import { movePane } from '../../src-shared/tabs.ts'
import type { Operation } from './operation.ts'

/** Moves a pane beside another, or with no `split` to a tab of its own. */
export const move: Operation<'move', 'records' | 'targets' | 'views'> = ({ records, targets, views }, input) => {
  const { id } = targets.pane(input.target)
  const destination = targets.destination(input)
  records.store.transact(() => records.tabs.update((tabs, isAgent) => movePane(tabs, id, destination, isAgent)))
  return views.pane(id)
}
