import { logError } from '../system/log.ts'
import type { Store } from './store.ts'

/** The wait between a change and its backup. It grows, so a short run is covered and a long one is not slowed. */
const WAIT_MS = { first: 2000, most: 10 * 60_000 }

/**
 * Backs the store up after it has changed. Returns the function that takes the last backup, if one is owed. A large
 * store takes many frames to copy, so `onThread` is tried first.
 */
export function keepBackups(store: Store, onThread?: () => Promise<void>): () => void {
  let owed: NodeJS.Timeout | undefined
  let waitMs = WAIT_MS.first
  let isOver = false
  let isOnThread = false
  const backUpHere = (): void => {
    try {
      store.backUp()
    } catch (error) {
      logError('backing up the database', error)
      if (!isOver) onCommit()
    }
  }
  const backUp = async (): Promise<void> => {
    owed = undefined
    waitMs = Math.min(waitMs * 4, WAIT_MS.most)
    // The thread opens the database by its name.
    if (!onThread || store.lostFile) return backUpHere()
    isOnThread = true
    await onThread().catch(() => isOver || backUpHere())
    isOnThread = false
  }
  const onCommit = (): void => {
    owed ??= setTimeout(() => void backUp(), waitMs)
  }
  store.on('commit', onCommit)
  if (store.isAheadOfBackups) onCommit()
  return () => {
    store.off('commit', onCommit)
    isOver = true
    clearTimeout(owed)
    if (owed || isOnThread || store.lostFile) backUpHere()
  }
}
