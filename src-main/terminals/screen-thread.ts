import { Worker } from 'node:worker_threads'
import type { Size } from '../../src-shared/protocol.ts'
import { BUNDLES } from '../bundles.ts'
import type { Colours } from './emulator.ts'
import type { FromWorker, ToWorker } from './screen-messages.ts'
import { Screen } from './screen.ts'

/** The worker thread that holds every pane's emulator. */
export class ScreenThread {
  readonly #worker = new Worker(BUNDLES.screenWorker)
  readonly #screens = new Map<number, Screen>()
  #lastId = 0

  constructor() {
    this.#worker.on('message', (message: FromWorker) => this.#screens.get(message.screen)?.receive(message))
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

  setColours(colours: Colours): void {
    this.#post({ type: 'colours', colours })
  }

  async close(): Promise<void> {
    await this.#worker.terminate()
  }

  #post(message: ToWorker): void {
    this.#worker.postMessage(message)
  }
}
