import { setTimeout as sleep } from 'node:timers/promises'
import { logError } from '../../system/log.ts'
import { SUSPEND_KEY } from './keys.ts'
import type { Terminal } from './terminal.ts'

const LOOK_MS = 100
/**
 * A busy agent can take this long to leave, or to draw once it is back. Prompts wait no longer for either, since it may
 * have another use for the key, or come back with the screen that it left.
 */
const SLOWEST_STEP_MS = 4000
/** One that stops without leaving the terminal gives no sign, so it is continued at these looks in any case. */
const BLIND_LOOKS = [3, 15]
/** An agent that has not left and come back in this time is not going to. */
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
  #holdsPromptsUntil = 0
  #usesPaste = false

  constructor(terminal: Terminal) {
    this.#terminal = terminal
    terminal.on('keys', this.#onKeys)
  }

  /** Keys typed now may be thrown away, and the screen says nothing of the input box. */
  get isSuspending(): boolean {
    return this.#suspension !== undefined && performance.now() < this.#holdsPromptsUntil
  }

  end(): void {
    this.#terminal.off('keys', this.#onKeys)
    this.#suspension = undefined
  }

  readonly #onKeys = (keys: string): void => {
    if (process.platform === 'win32' || !keys.includes(SUSPEND_KEY)) return
    const suspension = (this.#suspension = Symbol())
    this.#holdsPromptsUntil = performance.now() + SLOWEST_STEP_MS
    const isCurrent = (): boolean => this.#suspension === suspension
    void this.#bringBack(isCurrent)
      .catch((error: unknown) => logError('continuing an agent', error))
      .finally(() => isCurrent() && (this.#suspension = undefined))
  }

  async #bringBack(isCurrent: () => boolean): Promise<void> {
    const terminal = this.#terminal
    // Asked before the key is written.
    if ((await terminal.capture(1)).bracketedPaste) this.#usesPaste = true
    let leftScreen: string | undefined
    const redrawn: string[] = []
    for (let look = 1, limit = performance.now() + GIVE_UP_MS; performance.now() < limit; look++) {
      await sleep(LOOK_MS, undefined, { ref: false })
      const { bracketedPaste, text } = await terminal.capture()
      if (!isCurrent()) return
      if (this.#usesPaste && !bracketedPaste) {
        leftScreen = text
        terminal.drafts.expectRedraw()
        this.#holdsPromptsUntil = performance.now() + SLOWEST_STEP_MS
        // At every look, since a signal that comes before the agent has stopped does nothing.
        terminal.host.continue(terminal.id)
      } else if (leftScreen === undefined) {
        if (BLIND_LOOKS.includes(look)) terminal.host.continue(terminal.id)
      } else if (text !== leftScreen && text.trim() !== '') {
        if (text === redrawn.at(-1) || redrawn.push(text) > DRAWING_LOOKS) return
      }
    }
  }
}
