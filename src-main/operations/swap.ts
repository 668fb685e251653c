import { swapPanes } from '../../src-shared/tabs.ts'
import type { Operation } from './operation.ts'

export const swap: Operation<'swap', 'records' | 'targets' | 'views'> = ({ records, targets, views }, input) => {
  const one = targets.pane(input.target).id
  const other = targets.pane(input.with).id
  records.store.transact(() => records.tabs.update((tabs, isAgent) => swapPanes(tabs, one, other, isAgent)))
  return views.pane(one)
}
