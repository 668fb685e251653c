import { setTimeout as sleep } from 'node:timers/promises'
import type { PaneState } from '../../../src-shared/model.ts'
import { logError } from '../../system/log.ts'
import { withoutMouseReports, withoutPassiveReports } from './keys.ts'
import type { TypingScope } from './typing.ts'

/** An agent takes an Enter that comes sooner after other keys for part of a paste. */
const BEFORE_ENTER_MS = 300
const LOOK_AGAIN_MS = 250

const takesText = (state: PaneState): boolean => ['idle', 'working', 'running'].includes(state)

/** Wakes a sleeping agent at a person's first key, and keeps their keys until it is at its input box. */
export class HeldKeys {
  readonly #scope: TypingScope
  readonly #held: { keys: string; encoding?: 'latin1' }[] = []

  constructor(scope: TypingScope) {
    this.#scope = scope
  }

  get isHolding(): boolean {
    return this.#held.length > 0
  }

  /** False for keys that should go to the terminal as usual, as those for a dialog that the agent has come up with do. */
  take(input: string, encoding?: 'latin1'): boolean {
    const { state } = this.#scope
    const { state: now, sleep: slept } = state.now
    const isWaking = now === 'starting' ? this.isHolding || slept !== undefined : this.isHolding && takesText(now)
    const acts = now === 'asleep' || isWaking ? withoutPassiveReports(input) : ''
    if (acts === '') return false
    // A click wakes it, but was aimed at a screen that has gone.
    const keys = withoutMouseReports(acts)
    if (keys !== '' && this.#held.push({ keys, encoding }) === 1)
      this.#deliver().catch((error: unknown) => state.isClosed || logError('typing held keys', error))
    if (now === 'asleep') void state.start()
    return true
  }

  /** They outlast a start that fails, and go in after the next. */
  async #deliver(): Promise<void> {
    const { state, terminal, program, withKeyboard } = this.#scope
    while (this.isHolding) {
      await state.until(() => takesText(state.now.state), new AbortController().signal)
      const [area, watcher] = [await terminal.inputArea(), program.agent?.watcher]
      if (watcher?.awaitsTools || watcher?.showsLoading(area)) await sleep(LOOK_AGAIN_MS)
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
