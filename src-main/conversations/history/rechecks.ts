import type { HistoryReader } from './agent-history.ts'

/** The waits between looks. An agent writes a little after it gives a sign, and much later on a busy machine. */
const WAITS_MS = [250, 750, 2000, 6000]

/**
 * Looks at a conversation's files a few times after its agent has given a sign of writing to them. macOS reports no
 * write to a file until it is closed, and Codex and OpenCode keep theirs open.
 */
export class Rechecks {
  readonly #timers = new Map<string, NodeJS.Timeout>()

  begin(store: HistoryReader, sessionId: string, step: number = 0): void {
    clearTimeout(this.#timers.get(sessionId))
    this.#timers.delete(sessionId)
    store.lookAgain(sessionId)
    const wait = WAITS_MS[step]
    if (wait === undefined) return
    const next = setTimeout(() => this.begin(store, sessionId, step + 1), wait)
    this.#timers.set(sessionId, next)
  }

  stop(): void {
    for (const timer of this.#timers.values()) clearTimeout(timer)
  }
}
