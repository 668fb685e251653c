import { evened } from '../../src-shared/pane-sizes.ts'
import type { Operation } from './operation.ts'

export const evenSplits: Operation<'evenSplits', 'records' | 'targets'> = ({ records, targets }, { target }) => {
  const { store, tabs } = records
  const { tabId } = targets.pane(target)
  const tab = tabs.all().find(({ id }) => id === tabId)
  if (tab) store.transact(() => tabs.change(tabId, { layout: evened(tab.layout) }))
  return {}
}
