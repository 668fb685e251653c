import { CallsignError } from '../../src-shared/errors.ts'
import { hasSplit, withRatio } from '../../src-shared/layout.ts'
import type { Operation } from './operation.ts'

export const resizeSplit: Operation<'resizeSplit', 'records'> = ({ records: { store, tabs } }, { splitId, ratio }) => {
  const tab = tabs.all().find(({ layout }) => hasSplit(layout, splitId))
  if (!tab) throw new CallsignError('NOT_FOUND', `There is no split ${splitId}.`)
  store.transact(() => tabs.change(tab.id, { layout: withRatio(tab.layout, splitId, ratio) }))
  return {}
}
