import type { AgentKind } from '../../src-shared/kinds.ts'
import type { Store } from '../store/store.ts'

/** The folders that the user has trusted in a chat. An agent's own list is in its config, which Callsign never edits. */
export class TrustedFolders {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  of(agent: AgentKind): string[] {
    return this.#store
      .all<{ path: string }>('SELECT path FROM trusted_folders WHERE agent = ?', agent)
      .map(({ path }) => path)
  }

  add(agent: AgentKind, path: string): void {
    this.#store.run('INSERT OR IGNORE INTO trusted_folders (agent, path) VALUES (?, ?)', agent, path)
  }
}
