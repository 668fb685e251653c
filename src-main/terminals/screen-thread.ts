import { Worker } from 'node:worker_threads'
import type { Size } from '../../src-shared/protocol.ts'
import { BUNDLES } from '../bundles.ts'
import { logError } from '../log.ts'
import type { Settings } from '../settings.ts'
import type { Colours } from './emulator.ts'
import type { FromWorker, ToWorker } from './screen-messages.ts'
import { Screen } from './screen.ts'

/** The worker thread that holds every pane's emulator. */
export class ScreenThread {
  #worker = this.#startWorker()
  readonly #screens = new Map<number, Screen>()
  #lastId = 0

  create(size: Size): Screen {
    const id = ++this.#lastId
    const screen = new Screen(size, (command) => {
      if (command.type === 'dispose') this.#screens.delete(id)
      this.#post({ ...command, screen: id })
    })
    this.#screens.set(id, screen)
    return screen
  }

  follow(_settings: Settings): void {}

  setColours(colours: Colours): void {
    this.#post({ type: 'colours', colours })
  }

  async close(): Promise<void> {
    await this.#worker.terminate()
  }

  /** If it dies the screens start blank, and the programs behind them carry on. */
  #startWorker(): Worker {
    let hasAnswered = false
    return new Worker(BUNDLES.screenWorker)
      .on('message', (message: FromWorker) => {
        hasAnswered = true
        this.#screens.get(message.screen)?.receive(message)
      })
      .on('error', (error) => {
        logError('drawing the screens', error)
        if (!hasAnswered) return
        this.#worker = this.#startWorker()
        for (const screen of this.#screens.values()) screen.recreate()
      })
  }

  #post(message: ToWorker): void {
    this.#worker.postMessage(message)
  }
}
