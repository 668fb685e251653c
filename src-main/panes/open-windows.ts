import type { Reveal } from '../../src-shared/protocol.ts'

type Window = (message: Reveal) => void

/** Each window has its own focus and zoom, so a request from outside goes to the one that was used last. */
export class OpenWindows {
  /** The last is the one in use. */
  readonly #windows = new Set<Window>()
  #owed: Reveal | undefined

  add(window: Window): void {
    this.#windows.add(window)
    if (this.#owed) window(this.#owed)
    this.#owed = undefined
  }

  noteUse(window: Window): void {
    if (this.#windows.delete(window)) this.#windows.add(window)
  }

  remove(window: Window): void {
    this.#windows.delete(window)
  }

  /** With none open, the next one gets it. */
  reveal(paneId: string, zoom?: boolean): void {
    const window = [...this.#windows].at(-1)
    if (window) window({ type: 'reveal', paneId, zoom })
    else this.#owed = { type: 'reveal', paneId, zoom }
  }
}
