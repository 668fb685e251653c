import type { Store } from '../store/store.ts'

const KEPT = 12

/** The folders that the launcher offers. */
export class RecentFolders {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  all(): string[] {
    const rows = this.#store.all<{ path: string }>('SELECT path FROM recent_folders ORDER BY used_at DESC')
    return rows.map(({ path }) => path)
  }

  note(path: string): void {
    this.#store.run('INSERT OR REPLACE INTO recent_folders (path, used_at) VALUES (?, ?)', path, Date.now())
    const newest = `SELECT path FROM recent_folders ORDER BY used_at DESC LIMIT ${KEPT}`
    this.#store.run(`DELETE FROM recent_folders WHERE path NOT IN (${newest})`)
  }
}
