import type { Operation } from './operation.ts'

/** Puts the target's tab at this place in the row, counting from 0. */
export const moveTab: Operation<'moveTab', 'records' | 'targets'> = ({ records, targets }, { target, position }) => {
  const { tabId } = targets.pane(target)
  records.store.transact(() =>
    records.tabs.update((tabs) => {
      const moved = tabs.filter(({ id }) => id === tabId)
      return tabs.filter(({ id }) => id !== tabId).toSpliced(position, 0, ...moved)
    }),
  )
  return {}
}
