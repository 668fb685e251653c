import { CallsignError } from '../../src-shared/errors.ts'
import { paneIdsOf } from '../../src-shared/layout.ts'
import { reopenLast } from '../workspace/closed-tabs.ts'
import type { Operation } from './operation.ts'

/** The tab returns as it would after a restart, and is then woken. */
export const reopen: Operation<'reopen'> = async (context) => {
  const { store, supervisor, views } = context
  const tab = store.transact(() => reopenLast(context))
  if (!tab) throw new CallsignError('NOT_FOUND', 'There is no closed tab to reopen.')
  await Promise.all(paneIdsOf(tab.layout).map((id) => supervisor.wake(supervisor.pane(id))))
  return views.pane(tab.focusedPaneId)
}
