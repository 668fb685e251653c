import { setImmediate as yieldToEvents } from 'node:timers/promises'
import type { Pane, RestoreReport } from '../../src-shared/model.ts'
import type { PaneSessions } from './pane-sessions.ts'
import type { Records } from './records.ts'

/** Finds out which saved panes cannot return, without starting any, so that none fails days later unannounced. */
export class Restore {
  /** Settles when every pane has been looked at. */
  readonly checked: Promise<void>
  readonly #paneIds: Set<string>
  #isChecked = false

  constructor(records: Records, sessions: PaneSessions) {
    this.#paneIds = new Set(records.panes.all().map(({ id }) => id))
    this.checked = this.#check(sessions)
  }

  /** Of the panes that were there at the start and still are. One that is retried with success counts as restored. */
  reportOn(panes: Pane[]): RestoreReport | undefined {
    const own = panes.filter(({ id }) => this.#paneIds.has(id))
    if (!this.#isChecked || own.length === 0) return undefined
    const failed = own.filter(({ state }) => state === 'failed')
    return {
      restored: own.length - failed.length,
      total: own.length,
      failed: failed.map(({ id, title, error = '' }) => ({ paneId: id, title, error })),
    }
  }

  async #check(sessions: PaneSessions): Promise<void> {
    for (const paneId of this.#paneIds) {
      await yieldToEvents()
      await sessions.check(paneId)
    }
    this.#isChecked = true
  }
}
