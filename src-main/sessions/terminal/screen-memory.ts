import pLimit from 'p-limit'
import type { Records } from '../../panes/records.ts'
import { logError } from '../../system/log.ts'
import type { SavedScreens } from './saved-screens.ts'
import type { Terminal } from './terminal.ts'

/** A pane is saved once it has been still this long, or after `BUSY_MS` if it never is. */
const QUIET_MS = 400
const BUSY_MS = 10_000

interface MemoryScope {
  paneId: string
  terminal: Terminal
  records: Records
  savedScreens: SavedScreens
  /** An agent draws its own again. */
  keepsText: boolean
  /** Its agent has been put to sleep, and its whole screen is kept until it wakes. */
  isSleeping(): boolean
  /** Whether the terminal's process is a shell with no agent in front, whose folder is therefore the pane's. */
  isAtShell(): boolean
}

/** Keeps what a terminal needs to look the same after a restart: its size, a plain pane's text, and a shell's folder. */
export class ScreenMemory {
  readonly #scope: MemoryScope
  readonly #inOrder = pLimit(1)
  #timers: { quiet: NodeJS.Timeout; busy: NodeJS.Timeout } | undefined
  #hasFailed = false

  constructor(scope: MemoryScope) {
    this.#scope = scope
    scope.terminal.on('resized', this.#onChange)
    if (scope.keepsText) scope.terminal.on('drawn', this.#onChange)
  }

  /** Saves what is waiting, and nothing that comes later. */
  end(): Promise<void> {
    this.#scope.terminal.off('resized', this.#onChange).off('drawn', this.#onChange)
    return this.flush()
  }

  saveNow(): Promise<void> {
    this.#onChange()
    return this.flush()
  }

  flush(): Promise<void> {
    const timers = this.#timers
    this.#timers = undefined
    for (const timer of Object.values(timers ?? {})) clearTimeout(timer)
    return this.#inOrder(() => timers && this.#save())
  }

  readonly #onChange = (): void => {
    const flush = (): void => void this.flush()
    if (this.#timers) this.#timers.quiet.refresh()
    else this.#timers = { quiet: setTimeout(flush, QUIET_MS), busy: setTimeout(flush, BUSY_MS) }
  }

  async #save(): Promise<void> {
    const { paneId, terminal, records, savedScreens, keepsText } = this.#scope
    try {
      const [text, folder] = await Promise.all([
        keepsText ? terminal.host.lastLines(terminal.id) : this.#scope.isSleeping() ? terminal.picture() : '',
        this.#scope.isAtShell() ? terminal.host.folder(terminal.id) : undefined,
      ])
      if (terminal.isLetGo) return
      if (folder !== undefined) records.store.transact(() => records.panes.setLastCwd(paneId, folder))
      await savedScreens.save(paneId, { ...terminal.size, text })
      this.#hasFailed = false
    } catch (error) {
      // On a full disk every line of output would add a line to the log.
      if (!this.#hasFailed) logError("saving a pane's screen", error)
      this.#hasFailed = true
    }
  }
}
