import { swapPanes } from '../../src-shared/tabs.ts'
import { openTarget, type Operation } from './operation.ts'

export const swap: Operation<'swap'> = (context, input) => {
  const one = openTarget(context, input.target).pane.id
  const other = openTarget(context, input.with).pane.id
  context.store.transact(() => context.tabs.update((tabs, isAgent) => swapPanes(tabs, one, other, isAgent)))
  return context.views.pane(one)
}
