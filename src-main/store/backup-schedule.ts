import { logError } from '../log.ts'
import type { Store } from './store.ts'

/** The wait between a change and its backup. It grows, so a short run is covered and a long one is not slowed. */
const WAIT_MS = { first: 2000, most: 10 * 60_000 }

/** Backs the store up after it has changed. Returns the function that takes the last backup, if one is owed. */
export function keepBackups(store: Store): () => void {
  let owed: NodeJS.Timeout | undefined
  let waitMs = WAIT_MS.first
  const backUp = (isLast: boolean = false): void => {
    if (!owed) return
    clearTimeout(owed)
    owed = undefined
    waitMs = Math.min(waitMs * 4, WAIT_MS.most)
    try {
      store.backUp()
    } catch (error) {
      logError('backing up the database', error)
      if (!isLast) onCommit()
    }
  }
  const onCommit = (): void => {
    owed ??= setTimeout(backUp, waitMs)
  }
  store.on('commit', onCommit)
  if (store.isAheadOfBackups) onCommit()
  return () => {
    store.off('commit', onCommit)
    backUp(true)
  }
}
