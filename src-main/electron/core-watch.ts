import { EventEmitter } from 'node:events'
import { Requests } from '../../src-client/requests.ts'
import type { BusyPane } from '../../src-shared/busy.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import type { Pane, Status } from '../../src-shared/model.ts'
import type { ClientMessage, CoreMessage } from '../../src-shared/protocol.ts'
import { DEFAULT_SETTINGS } from '../../src-shared/settings.ts'
import type { Channel, CoreLink } from './core-link.ts'

const RECONNECT_MS = 1000
/** Other requests count from 1. */
const STATUS_ID = 0

/** The main process's own view of the core, which it needs with no window open. Without one, it knows no panes. */
export class CoreWatch extends EventEmitter<{ change: [] }> {
  status: Status | undefined
  panes: Pane[] | undefined
  settings = DEFAULT_SETTINGS
  readonly #link: CoreLink
  #requests: Requests | undefined

  constructor(link: CoreLink) {
    super()
    this.#link = link
  }

  connect(): void {
    const requests = (this.#requests = new Requests((message) => channel.receiveText(JSON.stringify(message))))
    const channel: Channel = this.#link.connect(
      (message) => this.#receive(message),
      () => {
        this.status = this.panes = this.#requests = undefined
        requests.failAll(new CallsignError('NOT_RUNNING', 'The core has stopped.'))
        this.emit('change')
        setTimeout(() => this.connect(), RECONNECT_MS)
      },
    )
    const opening: ClientMessage[] = [{ type: 'request', id: STATUS_ID, op: 'status', input: {} }, { type: 'watch' }]
    for (const message of opening) channel.receiveText(JSON.stringify(message))
  }

  async busyPanes(): Promise<BusyPane[]> {
    return (await this.#requests?.call('busyPanes', {}))?.busy ?? []
  }

  #receive(message: CoreMessage): void {
    if (message.type === 'response') this.#requests?.settle(message)
    if (message.type === 'response' && message.id === STATUS_ID && 'result' in message)
      this.status = message.result as Status
    if (message.type === 'settings') this.settings = message.state.values
    if (message.type === 'workspace') this.panes = message.workspace.panes
    this.emit('change')
  }
}
