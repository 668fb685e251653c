import type { InputOf, OperationName, OutputOf } from '../src-shared/contract/operations.ts'
import { CallsignError } from '../src-shared/errors.ts'
import type { ClientMessage, Origin, Response } from '../src-shared/protocol.ts'

interface Waiter {
  resolve(result: unknown): void
  reject(error: CallsignError): void
}

/** Matches responses to requests, for any client on any transport. */
export class Requests {
  readonly #waiting = new Map<number, Waiter>()
  readonly #send: (message: ClientMessage) => void
  #lastId = 0

  constructor(send: (message: ClientMessage) => void) {
    this.#send = send
  }

  call<N extends OperationName>(op: N, input: InputOf<N>, origin: Origin = {}): Promise<OutputOf<N>> {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId
      this.#send({ type: 'request', id, op, input, ...origin })
      this.#waiting.set(id, { resolve, reject })
    })
  }

  settle(response: Response): void {
    const waiter = this.#waiting.get(response.id)
    this.#waiting.delete(response.id)
    if ('error' in response) waiter?.reject(CallsignError.from(response.error))
    else waiter?.resolve(response.result)
  }

  failAll(error: CallsignError): void {
    for (const waiter of this.#waiting.values()) waiter.reject(error)
    this.#waiting.clear()
  }
}
