import { setTimeout as sleep } from 'node:timers/promises'
import { logError } from '../../system/log.ts'
import type { Terminal } from './terminal.ts'

const SUSPEND_KEY = '\x1a'
const LOOK_MS = 100
/** An agent that has not left and come back in this time has another use for the key. */
const GIVE_UP_MS = 15_000
/** A screen that has begun to be drawn is whole once it stands still, or after this many looks at a spinner. */
const DRAWING_LOOKS = 10

/**
 * After Ctrl+Z an agent waits for `fg`, and its pane has no shell to run that, so this continues it. Each agent turns
 * bracketed paste off as it leaves the terminal. It reads keys again once it has turned that on and drawn its screen.
 */
export class SuspendGuard {
  readonly #terminal: Terminal
  /** Stands for the last Ctrl+Z, until the agent is back. */
  #suspension: symbol | undefined

  constructor(terminal: Terminal) {
    this.#terminal = terminal
    terminal.on('keys', this.#onKeys)
  }

  /** Keys typed now may be thrown away, and the screen says nothing of the input box. */
  get isSuspending(): boolean {
    return this.#suspension !== undefined
  }

  end(): void {
    this.#terminal.off('keys', this.#onKeys)
    this.#suspension = undefined
  }

  readonly #onKeys = (keys: string): void => {
    if (process.platform === 'win32' || !keys.includes(SUSPEND_KEY)) return
    const suspension = (this.#suspension = Symbol())
    const isCurrent = (): boolean => this.#suspension === suspension
    void this.#bringBack(isCurrent)
      .catch((error: unknown) => logError('continuing an agent', error))
      .finally(() => isCurrent() && (this.#suspension = undefined))
  }

  async #bringBack(isCurrent: () => boolean): Promise<void> {
    const terminal = this.#terminal
    let leftScreen: string | undefined
    const redrawn: string[] = []
    for (const limit = performance.now() + GIVE_UP_MS; performance.now() < limit;) {
      await sleep(LOOK_MS, undefined, { ref: false })
      const { bracketedPaste, text } = await terminal.capture()
      if (!isCurrent()) return
      if (!bracketedPaste) {
        leftScreen = text
        // At every look, since a signal that comes before the agent has stopped does nothing.
        terminal.host.continue(terminal.id)
      } else if (leftScreen !== undefined && text !== leftScreen && text.trim() !== '') {
        if (text === redrawn.at(-1) || redrawn.push(text) > DRAWING_LOOKS) return
      }
    }
  }
}
