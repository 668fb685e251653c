import { evened } from '../../src-shared/pane-sizes.ts'
import { openTarget, type Operation } from './operation.ts'

export const evenSplits: Operation<'evenSplits'> = (context, { target }) => {
  const { store, tabs } = context
  const { tabId } = openTarget(context, target).pane
  const tab = tabs.all().find(({ id }) => id === tabId)
  if (tab) store.transact(() => tabs.change(tabId, { layout: evened(tab.layout) }))
  return {}
}
