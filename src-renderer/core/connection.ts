import { Requests } from '../../src-client/requests.ts'
import type { InputOf, OperationName, OutputOf } from '../../src-shared/contract/operations.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { HELLO } from '../../src-shared/hello.ts'
import type { ClientMessage, CoreMessage } from '../../src-shared/protocol.ts'
import { openTransport } from './transport.ts'

const RECONNECT_MS = 1000

export type CoreEvent = Exclude<CoreMessage, { type: 'response' }> | { type: 'opened' } | { type: 'closed' }

const offline = (): CallsignError =>
  new CallsignError('NOT_RUNNING', 'This window has lost its connection to Callsign.')

/** The window's one connection to the core, which it makes again whenever it is lost. */
class CoreConnection {
  readonly #listeners: ((event: CoreEvent) => void)[] = []
  readonly #requests = new Requests((message) => this.send(message))
  #send: ((json: string) => void) | undefined

  connect(): void {
    openTransport({
      onOpen: (send) => {
        this.#send = send
        this.send({ ...HELLO, window: true })
        this.send({ type: 'watch' })
        this.#emit({ type: 'opened' })
      },
      onMessage: (message) => (message.type === 'response' ? this.#requests.settle(message) : this.#emit(message)),
      onClose: () => {
        this.#send = undefined
        this.#requests.failAll(offline())
        this.#emit({ type: 'closed' })
        setTimeout(() => this.connect(), RECONNECT_MS)
      },
    })
  }

  /** For the life of the window. */
  listen(listener: (event: CoreEvent) => void): void {
    this.#listeners.push(listener)
  }

  send(message: ClientMessage): void {
    this.#send?.(JSON.stringify(message))
  }

  call<N extends OperationName>(op: N, input: InputOf<N>): Promise<OutputOf<N>> {
    return this.#send ? this.#requests.call(op, input) : Promise.reject(offline())
  }

  #emit(event: CoreEvent): void {
    for (const listener of this.#listeners) listener(event)
  }
}

export const core: CoreConnection = new CoreConnection()
