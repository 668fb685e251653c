import type { AgentKind } from '../../src-shared/kinds.ts'
import { updateConversation, type AgentSetup } from '../names/conversations.ts'
import type { Records } from '../workspace/records.ts'
import type { Sighting } from './thread-calls.ts'

export interface StoreOrigin {
  provider: AgentKind
  /** The variables that lead the agent to this store. */
  config: AgentSetup['env']
}

/** Saves what a log holds, or that it has gone, and returns its conversation's handle. Call it inside a transaction. */
export function saveSighting({ store, names }: Records, origin: StoreOrigin, sighting: Sighting): string | undefined {
  const { store: storeId, key, sessionId, found } = sighting
  const where = 'store = ? AND log = ?'
  if (!found) {
    const [before] = store.all<{ handle: string }>(`SELECT handle FROM sightings WHERE ${where}`, storeId, key)
    store.run(`DELETE FROM sightings WHERE ${where}`, storeId, key)
    if (before) summarize(store, before.handle)
    return names.findSession(origin.provider, sessionId)?.handle
  }

  const { directory, firstPrompt, stamp, activeAt, archived } = found
  const { handle, setup, presence } = names.observe(origin.provider, { sessionId, directory, firstPrompt }, directory)
  // So that it is resumed and renamed in the store where it is, whatever the core's own variables become.
  if (Object.keys(setup.env).length === 0 || presence === 'gone')
    names.noteSetup(handle, { ...setup, env: origin.config })
  store.run(
    'INSERT OR REPLACE INTO sightings (store, log, handle, stamp, active_at, archived) VALUES (?, ?, ?, ?, ?, ?)',
    storeId,
    key,
    handle,
    stamp,
    new Date(activeAt).getTime() || 0,
    Number(archived),
  )
  summarize(store, handle)
  return handle
}

/** A conversation can have several logs: after a revert, or in a copied store. */
function summarize(store: Records['store'], handle: string): void {
  const [{ activeAt, archived } = {}] = store.all<{ activeAt?: number | null; archived?: number }>(
    'SELECT max(active_at) AS activeAt, min(archived) AS archived FROM sightings WHERE handle = ?',
    handle,
  )
  const changes =
    typeof activeAt === 'number'
      ? ({ active_at: activeAt, presence: archived ? 'archived' : 'stored' } as const)
      : ({ presence: 'gone' } as const)
  updateConversation(store, handle, changes)
}
