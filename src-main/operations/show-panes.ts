import type { Operation } from './operation.ts'

export const showPanes: Operation<'showPanes', 'signal' | 'sleepTimer'> = ({ signal, sleepTimer }, { paneIds }) => {
  sleepTimer.show(signal, paneIds)
  return {}
}
