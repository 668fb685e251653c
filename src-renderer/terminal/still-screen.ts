import type { ScreenEvent } from '../../src-shared/protocol.ts'

/** An agent that has been ended may still be drawing its farewell, after which the core puts its screen back. */
const ASLEEP_QUIET_MS = 2000
/** An agent says that it is ready a moment before it has drawn its conversation. */
const AWAKE = { quietMs: 250, limitMs: 1500 }
/** One that is slower than this to come up may be showing why. */
const WAKING_LIMIT_MS = 10_000

export type SleepPhase = 'asleep' | 'waking' | 'awake'

/** Keeps a view as it is while its agent goes to sleep or wakes, each of which blanks the screen for a while. */
export class StillScreen {
  readonly #draw: (event: ScreenEvent) => void
  #phase: SleepPhase = 'awake'
  /** Undefined while output is drawn as it comes. */
  #held: ScreenEvent[] | undefined
  #quiet: number | undefined
  #limit: number | undefined

  constructor(draw: (event: ScreenEvent) => void) {
    this.#draw = draw
  }

  /** A view that first meets its pane awake or waking has nothing to keep. */
  enter(phase: SleepPhase): void {
    if (phase === this.#phase) return
    this.#phase = phase
    if (phase === 'asleep') this.#held ??= []
    this.#stopTimers()
    if (!this.#held) return
    if (phase !== 'asleep')
      this.#limit = window.setTimeout(() => this.#release(), phase === 'awake' ? AWAKE.limitMs : WAKING_LIMIT_MS)
    this.#awaitQuiet()
  }

  receive(event: ScreenEvent): void {
    if (!this.#held) return this.#draw(event)
    const last = this.#held.at(-1)
    // xterm may paint between two writes, and the first of these blanks the screen.
    if (event.type === 'output' && last?.type === 'output') last.data += event.data
    else this.#held.push({ ...event })
    // A new view needs its first picture, and one of another size cannot stay as it is.
    if (event.type !== 'output') for (const held of this.#held.splice(0)) this.#draw(held)
    this.#awaitQuiet()
  }

  /** For a new attachment, or none. */
  drop(): void {
    this.#stopTimers()
    this.#held = this.#phase === 'asleep' ? [] : undefined
  }

  #awaitQuiet(): void {
    clearTimeout(this.#quiet)
    if (this.#phase === 'waking') return
    this.#quiet = window.setTimeout(() => this.#release(), this.#phase === 'awake' ? AWAKE.quietMs : ASLEEP_QUIET_MS)
  }

  #release(): void {
    const held = this.#held ?? []
    this.drop()
    for (const event of held) this.#draw(event)
  }

  #stopTimers(): void {
    clearTimeout(this.#quiet)
    clearTimeout(this.#limit)
  }
}
