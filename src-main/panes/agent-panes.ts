import { CallsignError } from '../../src-shared/errors.ts'
import type { Settings } from '../settings/settings.ts'
import type { PaneTable } from './pane-table.ts'

/** The limit on panes that agents start. It is one for them all, so workers that start workers cannot multiply it. */
export class AgentPanes {
  readonly #panes: PaneTable
  readonly #settings: Settings
  /** Making a worktree takes a while, and other requests come meanwhile. */
  #underWay = 0

  constructor(panes: PaneTable, settings: Settings) {
    this.#panes = panes
    this.#settings = settings
  }

  /** Holds `count` places while `open` runs, or refuses before it has made anything. */
  async admit<T>(open: () => Promise<T>, count: number = 1): Promise<T> {
    const limit = this.#settings.read().limits.agentPanes
    const taken = this.#panes.all().filter(({ startedBy }) => startedBy !== undefined).length + this.#underWay
    if (taken + count > limit) {
      const remedy = limit === 0 ? 'Ask' : 'Close one that you started and no longer need, or ask'
      const message = `Agents may have ${limit} panes open at once, and they have ${taken}${count > 1 ? `, which leaves no room for ${count} more` : ''}. Nothing was started. ${remedy} the user to raise the setting limits.agentPanes.`
      throw new CallsignError('LIMIT', message)
    }
    this.#underWay += count
    try {
      return await open()
    } finally {
      this.#underWay -= count
    }
  }
}
