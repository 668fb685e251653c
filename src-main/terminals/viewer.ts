import type { ScreenEvent, Size } from '../../src-shared/protocol.ts'
import type { Screen } from './screen.ts'

/** Output that a view may leave undrawn before it is cut off, to be caught up later by a snapshot. */
const MAX_UNDRAWN = 512 * 1024

/** One view's attachment to a screen. However slow the view, it costs bounded memory and never slows the program. */
export class Viewer {
  readonly #screen: Screen
  readonly #send: (event: ScreenEvent) => void
  /** What came after the snapshot that is being made. */
  #held: ScreenEvent[] | undefined
  #undrawn = 0
  #allowance = MAX_UNDRAWN
  #cutOff = false
  #disposed = false

  constructor(screen: Screen, send: (event: ScreenEvent) => void) {
    this.#screen = screen
    this.#send = send
    screen.on('output', this.#onOutput).on('resize', this.#onResize)
    void this.#catchUp()
  }

  drawn(length: number): void {
    this.#undrawn = Math.max(0, this.#undrawn - length)
    if (this.#undrawn > 0 || this.#held) return
    this.#allowance = MAX_UNDRAWN
    if (this.#cutOff) void this.#catchUp()
  }

  dispose(): void {
    this.#disposed = true
    this.#screen.off('output', this.#onOutput).off('resize', this.#onResize)
  }

  readonly #onOutput = (data: string): void => {
    if (this.#undrawn > this.#allowance) this.#cutOff = true
    if (this.#cutOff) return
    this.#undrawn += data.length
    this.#deliver({ type: 'output', data })
  }

  readonly #onResize = (size: Size): void => {
    if (!this.#cutOff) this.#deliver({ type: 'resized', ...size })
  }

  #deliver(event: ScreenEvent): void {
    if (this.#held) this.#held.push(event)
    else this.#send(event)
  }

  async #catchUp(): Promise<void> {
    const held: ScreenEvent[] = (this.#held = [])
    this.#cutOff = false
    const snapshot = await this.#screen.snapshot()
    if (this.#disposed) return
    this.#held = undefined
    this.#undrawn += snapshot.data.length
    // A long scrollback is no sign of a slow view.
    this.#allowance = MAX_UNDRAWN + snapshot.data.length
    for (const event of [{ type: 'snapshot', ...snapshot } as const, ...held]) this.#send(event)
  }
}
