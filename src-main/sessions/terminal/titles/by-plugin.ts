import type { Rename } from '../../../../src-shared/contract/operations.ts'
import type { TitleRoute } from './title-route.ts'

/** For an agent with a plugin that waits for a name, sets it, and asks again once it has. */
export class TitlesByPlugin implements TitleRoute {
  #give: ((rename: Rename) => void) | undefined
  #settleWrite: ((wasSet: boolean) => void) | undefined

  nextRename(signal: AbortSignal): Promise<Rename> {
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
