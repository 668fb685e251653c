import { createBirpc, type BirpcReturn } from 'birpc'
import { Worker } from 'node:worker_threads'
import { TERMINAL_COLOURS } from '../../src-shared/palettes.ts'
import type { Size } from '../../src-shared/protocol.ts'
import { DEFAULT_SETTINGS } from '../../src-shared/settings.ts'
import type { ScreenOptions } from '../host.ts'
import type { EmulatorCalls, EmulatorListener } from './emulators.ts'
import { Screen } from './screen.ts'

/** Parsing makes much short-lived garbage, and by default V8 lets a hundred megabytes of it pile up. */
const YOUNG_HEAP_MB = 24

export interface ScreenThreadOptions {
  /** The path of the bundle of screen-worker.ts. */
  screenWorker: string
  onFault: (doing: string, error: unknown) => void
}

/** The worker thread that holds every terminal's emulator. */
export class ScreenThread {
  #options: ScreenOptions = { colours: TERMINAL_COLOURS.callsign.dark, scrollback: DEFAULT_SETTINGS.scrollback }
  readonly #setUp: ScreenThreadOptions
  readonly #screens = new Map<number, Screen>()
  readonly #emulators: BirpcReturn<EmulatorCalls, EmulatorListener>
  #worker: Worker | undefined
  #hasBooted: Promise<unknown> | undefined
  #lastId = 0

  constructor(setUp: ScreenThreadOptions) {
    this.#setUp = setUp
    // birpc would swallow what a screen's listener throws.
    const report: EmulatorListener['report'] = (id, event) =>
      queueMicrotask(() => this.#screens.get(id)?.receive(event))
    this.#emulators = createBirpc<EmulatorCalls, EmulatorListener>(
      { report },
      { post: (data) => this.#worker?.postMessage(data), on: (receive) => this.#startWorker(receive), timeout: -1 },
    )
  }

  create(size: Size): Screen {
    const id = ++this.#lastId
    const screen = new Screen(id, size, this.#emulators).on('close', () => this.#screens.delete(id))
    this.#screens.set(id, screen)
    return screen
  }

  configure(options: ScreenOptions): void {
    this.#options = options
    this.#emulators.configure(options).catch(() => undefined)
  }

  async close(): Promise<void> {
    this.#emulators.$close()
    // Electron logs an error for a thread that is ended while it boots.
    await this.#hasBooted
    await this.#worker?.terminate()
  }

  /** If it dies the screens start blank, and the programs behind them carry on. */
  #startWorker(receive: (message: unknown) => void): void {
    let hasAnswered = false
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_HEAP_MB }
    this.#worker = new Worker(this.#setUp.screenWorker, { workerData: this.#options, resourceLimits })
      .once('message', () => (hasAnswered = true))
      .on('message', receive)
      .on('error', (error) => {
        this.#setUp.onFault('drawing the screens', error)
        if (!hasAnswered || this.#emulators.$closed) return this.#emulators.$close()
        void this.#emulators.$rejectPendingCalls()
        this.#startWorker(receive)
        for (const screen of this.#screens.values()) screen.open()
      })
    this.#hasBooted = new Promise((resolve) => this.#worker?.once('online', resolve).once('exit', resolve))
  }
}
