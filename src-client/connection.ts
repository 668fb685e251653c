import type { InputOf, OperationName, OutputOf } from '../src-shared/contract/operations.ts'
import { CallsignError } from '../src-shared/errors.ts'
import { HELLO } from '../src-shared/hello.ts'
import type { Workspace } from '../src-shared/model.ts'
import type { ClientMessage, CoreMessage } from '../src-shared/protocol.ts'
import { applyChange } from '../src-shared/workspace-changes.ts'
import { Requests } from './requests.ts'

const RECONNECT_MS = 1000

export type CoreEvent =
  Exclude<CoreMessage, { type: 'response' | 'workspace-change' }> | { type: 'opened' } | { type: 'closed' }

/** Opens one link to a core. It is called again after each `onClose`. */
export type Transport = (listener: {
  /** The link takes messages from now on. */
  onOpen: (send: (json: string) => void) => void
  onMessage: (message: CoreMessage) => void
  onClose: () => void
}) => void

const offline = (): CallsignError =>
  new CallsignError('NOT_RUNNING', 'This window has lost its connection to Callsign.')

/** A connection that watches a core, over any transport. It is made again whenever it is lost. */
export class CoreConnection {
  readonly #listeners: ((event: CoreEvent) => void)[] = []
  readonly #requests = new Requests((message) => this.send(message))
  #send: ((json: string) => void) | undefined
  #workspace: Workspace | undefined

  /** The core sends `focus` and `zoom` only to a window. */
  connect(transport: Transport, { window = true } = {}): void {
    transport({
      onOpen: (send) => {
        this.#send = send
        this.send({ ...HELLO, window, takesChanges: true })
        this.send({ type: 'watch' })
        this.#emit({ type: 'opened' })
      },
      onMessage: (message) => this.#receive(message),
      onClose: () => {
        this.#send = undefined
        this.#requests.failAll(offline())
        this.#emit({ type: 'closed' })
        setTimeout(() => this.connect(transport, { window }), RECONNECT_MS)
      },
    })
  }

  /** The listener stays through every reconnection. */
  listen(listener: (event: CoreEvent) => void): void {
    this.#listeners.push(listener)
  }

  /** Dropped while the connection is lost, so that keys are never replayed. */
  send(message: ClientMessage): void {
    this.#send?.(JSON.stringify(message))
  }

  call<N extends OperationName>(op: N, input: InputOf<N>): Promise<OutputOf<N>> {
    return this.#send ? this.#requests.call(op, input) : Promise.reject(offline())
  }

  #receive(message: CoreMessage): void {
    if (message.type === 'response') return this.#requests.settle(message)
    if (message.type === 'workspace') this.#workspace = message.workspace
    if (message.type !== 'workspace-change') return this.#emit(message)
    if (this.#workspace) this.#receive({ type: 'workspace', workspace: applyChange(this.#workspace, message.change) })
  }

  #emit(event: CoreEvent): void {
    for (const listener of this.#listeners) listener(event)
  }
}
