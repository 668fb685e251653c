import { setTimeout as sleep } from 'node:timers/promises'
import type { PaneState } from '../../../src-shared/model.ts'
import { logError } from '../../system/log.ts'
import { withoutMouseReports, withoutPassiveReports } from './keys.ts'
import type { TypingScope } from './typing.ts'

/** An agent takes an Enter that comes sooner after other keys for part of a paste. */
const BEFORE_ENTER_MS = 300
const LOOK_AGAIN_MS = 250
const FOOTER_LINES = 2
/** A window shows the real screen by then. Somebody who then begins to type is answering what it shows. */
const SLOW_START = { afterMs: 10_000, pauseMs: 2000 }

/** One that is only `running` may be at a wrapper's question. */
const takesText = (state: PaneState): boolean => state === 'idle' || state === 'working'

/** Wakes a sleeping agent at a person's first key, and keeps their keys until it is at its input box. */
export class HeldKeys {
  readonly #scope: TypingScope
  readonly #held: { keys: string; encoding?: 'latin1' }[] = []
  #lastHeldAt = 0
  #isInMenu = false

  constructor(scope: TypingScope) {
    this.#scope = scope
  }

  get isHolding(): boolean {
    return this.#held.length > 0
  }

  /** False for keys that should go to the terminal as usual, as those for a dialog that the agent has come up with do. */
  take(input: string, encoding?: 'latin1'): boolean {
    const { state } = this.#scope
    const isAsleep = state.now.state === 'asleep'
    const acts = isAsleep || this.#isWaking ? withoutPassiveReports(input) : ''
    if (acts === '') return false
    this.#lastHeldAt = Date.now()
    // A click wakes it, but was aimed at a screen that has gone.
    const keys = withoutMouseReports(acts)
    if (keys !== '' && this.#held.push({ keys, encoding }) === 1)
      this.#deliver().catch((error: unknown) => state.isClosed || logError('typing held keys', error))
    if (isAsleep) void state.start()
    return true
  }

  get #isWaking(): boolean {
    const { state, sleep: slept, launchedAt = 0 } = this.#scope.state.now
    if (state !== 'starting') return this.isHolding && takesText(state) && !this.#isInMenu
    const isSlow = Date.now() > Math.max(launchedAt + SLOW_START.afterMs, this.#lastHeldAt + SLOW_START.pauseMs)
    return (this.isHolding || slept !== undefined) && !isSlow
  }

  /** They outlast a start that fails, and go in after the next. */
  async #deliver(): Promise<void> {
    const { state, terminal, program, withKeyboard } = this.#scope
    while (this.isHolding) {
      await state.until(() => takesText(state.now.state), new AbortController().signal)
      const [{ text: footer }, area] = await Promise.all([terminal.capture(FOOTER_LINES), terminal.inputArea()])
      const watcher = program.agent?.watcher
      this.#isInMenu = watcher !== undefined && (watcher.isBlocked || watcher.showsMenu(footer, area))
      if (this.#isInMenu || watcher?.awaitsTools || watcher?.showsLoading(area)) await sleep(LOOK_AGAIN_MS)
      else await withKeyboard(() => this.#type())
    }
  }

  async #type(): Promise<void> {
    const { state, terminal } = this.#scope
    for (let next = this.#held[0]; next; next = this.#held[0]) {
      if (next.keys === '\r') await sleep(BEFORE_ENTER_MS)
      if (!takesText(state.now.state)) return
      await terminal.press(next.keys, 'person', next.encoding)
      this.#held.shift()
    }
  }
}
