import { movePane } from '../../src-shared/tabs.ts'
import { destinationOf, openTarget, type Operation } from './operation.ts'

/** Moves a pane beside another, or with no `split` to a tab of its own. */
export const move: Operation<'move'> = (context, input) => {
  const { id } = openTarget(context, input.target).pane
  const destination = destinationOf(context, input)
  context.store.transact(() => context.tabs.update((tabs, isAgent) => movePane(tabs, id, destination, isAgent)))
  return context.views.pane(id)
}
