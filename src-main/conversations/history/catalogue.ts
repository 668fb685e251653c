import type Database from 'better-sqlite3'
import { plainLetters } from '../../../src-shared/search-terms.ts'
import type { TextIndex } from './text-index.ts'

/** What a search must know of every listed conversation. The rest is looked up for the page that it shows. */
export interface Listed {
  rowid: number
  handle: string
  sessionId: string
  activeAt: number
  foldedName: string
  /** Folded, and without accents. */
  name: string
  /** The same, one to a line. */
  formerNames: string
  /** Their ids in the index. */
  logs: number[]
}

type Row = [
  rowid: number,
  handle: string,
  agent: string,
  sessionId: string,
  activeAt: number,
  name: string,
  formerNames: string,
]

const CONVERSATIONS = `
  SELECT rowid, handle, provider, session_id, coalesce(active_at, 0), name_folded, coalesce((
    SELECT group_concat(f.name_folded, char(10)) FROM former_names f WHERE f.handle = c.handle AND f.name != c.name
  ), '')
  FROM conversations c WHERE listed`
const LOGS = "SELECT id, provider || ' ' || session_id AS session FROM logs WHERE true"
const AMONG = ' AND session_id IN (SELECT value FROM json_each(?))'

/**
 * The listed conversations, in memory from the first search on. To rank and count a common word's matches, a search
 * must visit each, and a row of SQLite's costs it many times as much as one of these.
 */
export class Catalogue {
  readonly #index: TextIndex
  readonly #names: Database.Database
  readonly #changed = new Set<string>()
  #listed: Listed[] | undefined

  constructor(index: TextIndex, names: Database.Database) {
    this.#index = index
    this.#names = names
    index.on('logs', (sessionId) => this.noteChanged([sessionId]))
    index.on('close', () => (this.#listed = undefined))
  }

  noteChanged(sessionIds: string[]): void {
    if (this.#listed) for (const sessionId of sessionIds) this.#changed.add(sessionId)
  }

  all(): Listed[] {
    this.#listed ??= this.#load('')
    if (this.#changed.size > 0) {
      const kept = this.#listed.filter(({ sessionId }) => !this.#changed.has(sessionId))
      this.#listed = kept.concat(this.#load(AMONG, JSON.stringify([...this.#changed])))
      this.#changed.clear()
    }
    return this.#listed
  }

  #load(condition: string, ...values: string[]): Listed[] {
    const logs = new Map<string, number[]>()
    for (const { id, session } of this.#index.all<{ id: number; session: string }>(LOGS + condition, ...values))
      logs.set(session, logs.get(session)?.concat(id) ?? [id])
    const rows = this.#names.prepare<string[], Row>(CONVERSATIONS + condition).raw()
    return rows.all(...values).map(([rowid, handle, agent, sessionId, activeAt, foldedName, formerNames]) => ({
      rowid,
      handle,
      sessionId,
      activeAt,
      foldedName,
      name: plainLetters(foldedName),
      formerNames: plainLetters(formerNames),
      logs: logs.get(`${agent} ${sessionId}`) ?? [],
    }))
  }
}
