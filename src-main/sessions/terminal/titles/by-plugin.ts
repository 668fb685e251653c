import { setTimeout as sleep } from 'node:timers/promises'
import type { Rename } from '../../../../src-shared/contract/operations.ts'
import type { RouteMemory, TitleRoute } from './title-route.ts'

/** How long a plugin that an earlier core had gets to find this one. */
const RETURNS_MS = 3000

/** For an agent with a plugin that waits for a name, sets it, and asks again once it has. */
export class TitlesByPlugin implements TitleRoute {
  #give: ((rename: Rename) => void) | undefined
  #settleWrite: ((wasSet: boolean) => void) | undefined
  readonly #asked = Promise.withResolvers<void>()
  readonly #returned: Promise<void> | undefined
  #hasPlugin: boolean

  constructor(memory: RouteMemory | undefined) {
    this.#hasPlugin = memory?.hasPlugin ?? false
    if (this.#hasPlugin)
      this.#returned = Promise.race([this.#asked.promise, sleep(RETURNS_MS, undefined, { ref: false })])
  }

  get memory(): RouteMemory {
    return { hasPlugin: this.#hasPlugin }
  }

  nextRename(signal: AbortSignal): Promise<Rename> {
    this.#hasPlugin = true
    this.#asked.resolve()
    this.#settleWrite?.(true)
    return new Promise((give, reject) => {
      this.#give = give
      signal.addEventListener('abort', () => {
        if (this.#give === give) this.#give = undefined
        reject(signal.reason)
      })
    })
  }

  async write(rename: Rename, signal: AbortSignal): Promise<boolean> {
    await this.#returned
    const give = this.#give
    if (!give) return false
    this.#give = undefined
    return new Promise((resolve, reject) => {
      this.#settleWrite = resolve
      signal.addEventListener('abort', () => reject(signal.reason))
      give(rename)
    })
  }

  end(): void {
    this.#give = undefined
    this.#settleWrite?.(false)
  }
}
