import type { Store } from '../../store/store.ts'

/** After each commit, names the saved conversations whose rows it changed. A former name changes only with its row. */
export function onSessionsChanged(store: Store, listener: (sessionIds: string[]) => void): void {
  const changed = new Set<string>()
  store.watch('conversations', 'session_id', (sessionId) => typeof sessionId === 'string' && changed.add(sessionId))
  // Ahead of any listener that would search.
  store.prependListener('commit', () => {
    const sessionIds = [...changed]
    changed.clear()
    if (sessionIds.length > 0) listener(sessionIds)
  })
}
