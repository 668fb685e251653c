import { CallsignError } from '../../src-shared/errors.ts'
import { paneIdsOf } from '../../src-shared/layout.ts'
import { reopenHolding, reopenLast } from '../panes/closed-tabs.ts'
import type { Operation } from './operation.ts'

/** A tab returns as it would after a restart, and is then woken. */
export const reopen: Operation<'reopen', 'records' | 'sessions' | 'views'> = async (
  { records, sessions, views },
  { paneIds },
) => {
  const tabs = records.store.transact(() =>
    paneIds ? reopenHolding(records, paneIds) : [reopenLast(records) ?? []].flat(),
  )
  const first = tabs.at(-1)
  if (!first) throw new CallsignError('NOT_FOUND', 'There is no closed tab to reopen.')
  await Promise.all(tabs.flatMap(({ layout }) => paneIdsOf(layout)).map((id) => sessions.awake(id)))
  return views.pane(first.focusedPaneId)
}
