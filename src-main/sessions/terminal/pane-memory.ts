import { folderOf } from '../../../src-host/processes/folder.ts'
import type { PaneRecord } from '../../panes/pane-table.ts'
import type { Records } from '../../panes/records.ts'
import { logError } from '../../system/log.ts'
import { isPlain } from './exits.ts'
import type { LivePane } from './live-pane.ts'
import type { SavedScreens } from './saved-screens.ts'

/** A pane is saved once it has been still this long, or after `BUSY_MS` if it never is. */
const QUIET_MS = 400
const BUSY_MS = 10_000

/** Keeps what a pane needs to look the same after a restart: its progress and size, a plain pane's text, and a shell's folder. */
export class PaneMemory {
  readonly #pane: LivePane
  readonly #keepsText: boolean
  readonly #records: Records
  readonly #screens: SavedScreens
  #timers: { quiet: NodeJS.Timeout; busy: NodeJS.Timeout } | undefined
  #saving: Promise<void> = Promise.resolve()
  #hasFailed = false
  #progress: string

  constructor(pane: LivePane, record: PaneRecord, records: Records, screens: SavedScreens) {
    this.#pane = pane
    this.#keepsText = isPlain(record)
    this.#records = records
    this.#screens = screens
    this.#progress = JSON.stringify(record.progress)
    pane.on('change', this.#saveProgress)
    pane.screen.on('resize', this.#onChange)
    if (this.#keepsText) pane.screen.on('output', this.#onChange)
  }

  /** Saves what is waiting, and nothing that comes later. */
  end(): Promise<void> {
    this.#pane.off('change', this.#saveProgress)
    this.#pane.screen.off('resize', this.#onChange).off('output', this.#onChange)
    return this.flush()
  }

  readonly flush = (): Promise<void> => {
    if (!this.#timers) return this.#saving
    for (const timer of Object.values(this.#timers)) clearTimeout(timer)
    this.#timers = undefined
    return (this.#saving = this.#saving.then(() => this.#save()))
  }

  readonly #saveProgress = (): void => {
    const { id, progress } = this.#pane
    const { store, panes } = this.#records
    if (JSON.stringify(progress) === this.#progress) return
    this.#progress = JSON.stringify(progress)
    try {
      store.transact(() => panes.setProgress(id, progress))
    } catch (error) {
      logError("saving a pane's progress", error)
    }
  }

  readonly #onChange = (): void => {
    const flush = (): void => void this.flush()
    if (this.#timers) this.#timers.quiet.refresh()
    else this.#timers = { quiet: setTimeout(flush, QUIET_MS), busy: setTimeout(flush, BUSY_MS) }
  }

  async #save(): Promise<void> {
    const { id, screen, process, typedAgents, watcher } = this.#pane
    const { store, panes } = this.#records
    try {
      const [text, folder] = await Promise.all([
        this.#keepsText ? screen.lastLines() : '',
        process && typedAgents && !watcher ? folderOf(process.pid) : undefined,
      ])
      if (folder !== undefined) store.transact(() => panes.setLastCwd(id, folder))
      await this.#screens.save(id, { ...screen.size, text })
      this.#hasFailed = false
    } catch (error) {
      // On a full disk every line of output would add a line to the log.
      if (!this.#hasFailed) logError("saving a pane's screen", error)
      this.#hasFailed = true
    }
  }
}
