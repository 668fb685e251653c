import { app, powerMonitor, type BrowserWindow } from 'electron'
import type { BusyPane } from '../../src-shared/busy.ts'
import { logError } from '../system/log.ts'
import type { CoreLink } from './core-link.ts'
import type { CoreWatch } from './core-watch.ts'
import { ask, dismissDialogs } from './dialogs.ts'
import type { Windows } from './windows.ts'

/** Longer than a pane gets to end after its hang-up. Everything is saved already, so nothing is worth more waiting. */
const QUIT_LIMIT_MS = 8000
/** A longer list would push the buttons off a small screen. */
const MAX_NAMED = 10
const BUTTONS = ['Quit', 'Cancel']

async function confirmQuit(busy: BusyPane[], parent: BrowserWindow): Promise<boolean> {
  const names = busy.slice(0, MAX_NAMED).map(({ title, doing }) => `• ${title} (${doing})`)
  if (busy.length > MAX_NAMED) names.push(`and ${busy.length - MAX_NAMED} more`)
  const choice = await ask(parent, {
    type: 'warning',
    message: `Quit while ${busy.length === 1 ? 'a pane is' : `${busy.length} panes are`} busy?`,
    detail: `${names.join('\n')}\n\nQuitting ends every agent and program. To leave them running, close the window instead.`,
    buttons: BUTTONS,
    defaultId: BUTTONS.indexOf('Cancel'),
    cancelId: BUTTONS.indexOf('Cancel'),
  })
  return choice === BUTTONS.indexOf('Quit')
}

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

    const quitNow = (): void => this.quitNow()
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, quitNow)
    powerMonitor.on('shutdown', quitNow)
    // Windows tells the windows, and not the app.
    app.on('browser-window-created', (_event, window) => window.on('session-end', quitNow))
    app.on('before-quit', (event) => {
      if (this.#stage === 'stopped') return
      event.preventDefault()
      this.#quitIfMeant().catch((error: unknown) => logError('asking whether to quit', error))
    })
  }

  get isQuitting(): boolean {
    return this.#stage === 'stopping' || this.#stage === 'stopped'
  }

  /** Asks nothing, and takes away a question that is open. */
  quitNow(): void {
    if (this.isQuitting) return
    this.#stage = 'stopping'
    this.#windows.freeze()
    dismissDialogs()
    setTimeout(() => app.exit(1), QUIT_LIMIT_MS)
    void this.#link
      .stop()
      .catch((error: unknown) => logError('stopping the core', error))
      .then(() => {
        this.#stage = 'stopped'
        // With no core to stop, this would otherwise run inside the `before-quit` that was just prevented.
        setImmediate(() => app.quit())
      })
  }

  async #quitIfMeant(): Promise<void> {
    if (this.isQuitting) return
    if (this.#stage === 'asking') return void this.#windows.show()
    this.#stage = 'asking'
    try {
      const busy = this.#link.ownsCore() ? await this.#watch.busyPanes() : []
      if (this.isQuitting) return
      if (busy.length === 0 || (await confirmQuit(busy, this.#windows.show()))) this.quitNow()
    } finally {
      if (this.#stage === 'asking') this.#stage = 'running'
    }
  }
}
