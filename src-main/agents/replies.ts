import { randomUUID } from 'node:crypto'

/** The requests to an agent that await its reply. Their ids are random, since it may still answer an earlier core's. */
export class Replies {
  readonly #waiting = new Map<string, PromiseWithResolvers<unknown>>()
  readonly #signal: AbortSignal

  constructor(signal: AbortSignal) {
    this.#signal = signal
    signal.addEventListener('abort', () => this.#waiting.forEach(({ reject }) => reject(signal.reason)))
  }

  async to(send: (id: string) => void, id: string = randomUUID()): Promise<unknown> {
    this.#signal.throwIfAborted()
    const reply = Promise.withResolvers<unknown>()
    this.#waiting.set(id, reply)
    send(id)
    return reply.promise.finally(() => this.#waiting.delete(id))
  }

  settle(id: string, result?: unknown, error?: string): void {
    if (error === undefined) this.#waiting.get(id)?.resolve(result)
    else this.#waiting.get(id)?.reject(new Error(error))
  }
}
