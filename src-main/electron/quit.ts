import { app, powerMonitor } from 'electron'
import { existsSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Parting } from '../../src-shared/model.ts'
import { logError } from '../system/log.ts'
import type { CoreLink } from './core-link.ts'
import type { CoreWatch } from './core-watch.ts'
import { dismissDialogs } from './dialogs.ts'
import { confirmEnding, explainFailure, explainLeaving, type Ending } from './quit-questions.ts'
import type { Windows } from './windows.ts'

/** Longer than a pane gets to end after its hang-up. Everything is saved already, so nothing is worth more waiting. */
const QUIT_LIMIT_MS = 8000
/** In the app's profile, once the user knows that Quit leaves the panes running. */
const TOLD_FILE = 'quit-explained'

/** Makes every way of ending the app stop its core first, and a person's Quit ask when that would cut work short. */
export class Quitter {
  readonly #link: CoreLink
  readonly #watch: CoreWatch
  readonly #windows: Windows
  #stage: 'running' | 'asking' | 'stopping' | 'stopped' = 'running'

  /** After Electron is ready: it sets its own signal handlers as it starts, and they would ask as Quit does. */
  constructor(link: CoreLink, watch: CoreWatch, windows: Windows) {
    this.#link = link
    this.#watch = watch
    this.#windows = windows

    const endAll = (): void => this.quitNow('endPanes')
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, endAll)
    powerMonitor.on('shutdown', endAll)
    // Windows tells the windows, and not the app.
    app.on('browser-window-created', (_event, window) => window.on('session-end', endAll))
    app.on('before-quit', (event) => {
      if (this.#stage === 'stopped') return
      event.preventDefault()
      this.#quitIfMeant(() => this.#askToQuit())
    })
  }

  get isQuitting(): boolean {
    return this.#stage === 'stopping' || this.#stage === 'stopped'
  }

  /** Asks nothing, and takes away a question that is open. `parting` is for the app's own core, and `exit` follows its stop. */
  quitNow(parting: Parting, exit: () => void = () => app.quit()): void {
    if (this.isQuitting) return
    this.#stage = 'stopping'
    this.#windows.freeze()
    dismissDialogs()
    setTimeout(() => app.exit(1), QUIT_LIMIT_MS)
    void this.#link
      .stop(parting)
      .catch((error: unknown) => logError('stopping the core', error))
      .then(() => {
        this.#stage = 'stopped'
        // The next app may start before this process has gone, and must not hand over to it.
        app.releaseSingleInstanceLock()
        // With no core to stop, this would otherwise run inside the `before-quit` that was just prevented.
        setImmediate(exit)
      })
  }

  /** Also stops a core that the app has only joined. */
  quitAndEnd(): void {
    this.#quitIfMeant(async () => {
      // A core that has died leaves its panes in their host, which only another core can end.
      await this.#link.revive()
      if (this.#link.ownsCore()) await this.#watch.connected()
      const parting = await this.#askToEnd('quitAndEnd')
      if (parting && !this.#link.ownsCore()) await this.#link.retireJoined('stop')
      return parting
    })
  }

  /** What to give `quitNow` for a restart, or nothing if the user would rather not. */
  askToRestart(): Promise<Parting | undefined> {
    return this.#oneAtATime(async () => ((await this.wouldEndPanes()) ? this.#askToEnd('restart') : 'leavePanes'))
  }

  /** Whether the panes' processes would go with this app. */
  async wouldEndPanes(): Promise<boolean> {
    if (!this.#link.ownsCore()) return false
    await this.#watch.connected()
    return !(await this.#watch.canLeavePanes())
  }

  async #askToQuit(): Promise<Parting | undefined> {
    if (await this.wouldEndPanes()) return this.#askToEnd('quit')
    const told = join(app.getPath('userData'), TOLD_FILE)
    const leavesAny = this.#link.ownsCore() && this.#watch.panes?.some(({ pid }) => pid !== undefined)
    if (!leavesAny || existsSync(told) || this.isQuitting) return 'leavePanes'
    const parting = await explainLeaving(this.#windows.show())
    if (parting === 'endPanes') return this.#askToEnd('quitAndEnd')
    if (parting) await writeFile(told, '').catch((error: unknown) => logError('noting what Quit has said', error))
    return parting
  }

  async #askToEnd(ending: Ending): Promise<Parting | undefined> {
    await this.#link.requireHostToAnswer()
    const busy = await this.#watch.busyPanes()
    if (this.isQuitting) return undefined
    return busy.length === 0 || (await confirmEnding(ending, busy, this.#windows.show())) ? 'endPanes' : undefined
  }

  #quitIfMeant(ask: () => Promise<Parting | undefined>): void {
    this.#oneAtATime(ask)
      .then(
        (parting) => parting && this.quitNow(parting),
        (error: unknown) => (this.isQuitting ? undefined : explainFailure(error, this.#windows.show())),
      )
      .catch((error: unknown) => logError('asking whether to quit', error))
  }

  async #oneAtATime(ask: () => Promise<Parting | undefined>): Promise<Parting | undefined> {
    if (this.#stage === 'asking') this.#windows.show()
    if (this.#stage !== 'running') return undefined
    this.#stage = 'asking'
    try {
      return await ask()
    } finally {
      if (this.#stage === 'asking') this.#stage = 'running'
    }
  }
}
