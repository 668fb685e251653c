import { Worker } from 'node:worker_threads'
import type { Settings } from '../../src-main/settings/settings.ts'
import { BUNDLES } from '../../src-main/system/bundles.ts'
import { logError } from '../../src-main/system/log.ts'
import { schemeOf, TERMINAL_COLOURS, type Colours } from '../../src-shared/palettes.ts'
import type { Size } from '../../src-shared/protocol.ts'
import { DEFAULT_SETTINGS } from '../../src-shared/settings.ts'
import type { ScreenOptions } from './emulator.ts'
import type { FromWorker, ToWorker } from './screen-messages.ts'
import { Screen } from './screen.ts'

/** Parsing makes much short-lived garbage, and by default V8 lets a hundred megabytes of it pile up. */
const YOUNG_HEAP_MB = 24

export interface ScreenThreadOptions {
  /** The path of the bundle of screen-worker.ts. */
  screenWorker: string
  onFault: (doing: string, error: unknown) => void
}

/** The worker thread that holds every pane's emulator. */
export class ScreenThread {
  #options: ScreenOptions = { colours: TERMINAL_COLOURS.callsign.dark, scrollback: DEFAULT_SETTINGS.scrollback }
  #palette = DEFAULT_SETTINGS.palette
  readonly #setUp: ScreenThreadOptions
  #worker: Worker
  readonly #screens = new Map<number, Screen>()
  #lastId = 0

  constructor(setUp: ScreenThreadOptions = { screenWorker: BUNDLES.screenWorker, onFault: logError }) {
    this.#setUp = setUp
    this.#worker = this.#startWorker()
  }

  create(size: Size): Screen {
    const id = ++this.#lastId
    const screen = new Screen(size, (command) => {
      if (command.type === 'dispose') this.#screens.delete(id)
      this.#post({ ...command, screen: id })
    })
    this.#screens.set(id, screen)
    return screen
  }

  /** Only a window knows the system's theme, so under `system` the last scheme stays until one reports. */
  follow(settings: Settings): void {
    const apply = (): void => {
      const { theme, palette, scrollback } = settings.state.values
      const scheme = theme === 'system' ? schemeOf(this.#options.colours) : theme
      this.#palette = palette
      this.configure({ colours: TERMINAL_COLOURS[palette][scheme], scrollback })
    }
    settings.on('change', apply)
    apply()
  }

  setColours(colours: Colours): void {
    const { ansi } = TERMINAL_COLOURS[this.#palette][schemeOf(colours)]
    this.configure({ ...this.#options, colours: { ...colours, ansi } })
  }

  async close(): Promise<void> {
    await this.#worker.terminate()
  }

  /** If it dies the screens start blank, and the programs behind them carry on. */
  #startWorker(): Worker {
    let hasAnswered = false
    return new Worker(this.#setUp.screenWorker, {
      workerData: this.#options,
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    })
      .on('message', (message: FromWorker) => {
        hasAnswered = true
        this.#screens.get(message.screen)?.receive(message)
      })
      .on('error', (error) => {
        this.#setUp.onFault('drawing the screens', error)
        if (!hasAnswered) return
        this.#worker = this.#startWorker()
        for (const screen of this.#screens.values()) screen.recreate()
      })
  }

  configure(options: ScreenOptions): void {
    this.#options = options
    this.#post({ type: 'options', options })
  }

  #post(message: ToWorker): void {
    this.#worker.postMessage(message)
  }
}
