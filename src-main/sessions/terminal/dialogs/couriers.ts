import { EventEmitter, once } from 'node:events'

/** The name under which an agent's plugin waits. A hook waits under its request's key. */
export const PLUGIN = 'plugin'

/** How long one that an earlier core had gets to find this one. */
const RETURNS_MS = 5000

/** The hooks and the plugin of one agent that wait for a reply to carry to it. */
export class Couriers {
  readonly #waiting = new Map<string, (reply: unknown) => void>()
  readonly #arrivals = new EventEmitter()

  /** Resolves with nothing for one that is let go. */
  wait(name: string, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted()
    return new Promise((give, reject) => {
      this.#waiting.set(name, give)
      signal.addEventListener('abort', () => {
        if (this.#waiting.get(name) === give) this.#waiting.delete(name)
        reject(signal.reason)
      })
      this.#arrivals.emit(name)
    })
  }

  /** Whether it waits, or comes soon. */
  async expect(name: string): Promise<boolean> {
    if (!this.#waiting.has(name))
      await once(this.#arrivals, name, { signal: AbortSignal.timeout(RETURNS_MS) }).catch(() => undefined)
    return this.#waiting.has(name)
  }

  give(name: string, reply: unknown): void {
    this.#waiting.get(name)?.(reply)
    this.#waiting.delete(name)
  }

  letHooksGo(except: string[]): void {
    for (const name of this.#waiting.keys()) if (name !== PLUGIN && !except.includes(name)) this.give(name, undefined)
  }
}
