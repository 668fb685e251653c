import { EventEmitter } from 'node:events'
import { isInTurn, type Pane, type Status } from '../../src-shared/model.ts'
import type { ClientMessage, CoreMessage } from '../../src-shared/protocol.ts'
import { DEFAULT_SETTINGS } from '../../src-shared/settings.ts'
import type { CoreLink } from './core-link.ts'

const RECONNECT_MS = 1000

/** The main process's own view of the core, which it needs with no window open. Without one, it knows no panes. */
export class CoreWatch extends EventEmitter<{ change: [] }> {
  status: Status | undefined
  /** The agents that are in the middle of a turn. */
  busy: Pane[] | undefined
  panes: Pane[] | undefined
  settings = DEFAULT_SETTINGS
  readonly #link: CoreLink

  constructor(link: CoreLink) {
    super()
    this.#link = link
  }

  connect(): void {
    const channel = this.#link.connect(
      (message) => this.#receive(message),
      () => {
        this.status = this.busy = this.panes = undefined
        this.emit('change')
        setTimeout(() => this.connect(), RECONNECT_MS)
      },
    )
    const opening: ClientMessage[] = [{ type: 'request', id: 0, op: 'status', input: {} }, { type: 'watch' }]
    for (const message of opening) channel.receiveText(JSON.stringify(message))
  }

  #receive(message: CoreMessage): void {
    if (message.type === 'response' && 'result' in message) this.status = message.result as Status
    if (message.type === 'settings') this.settings = message.state.values
    if (message.type === 'workspace') {
      this.panes = message.workspace.panes
      this.busy = message.workspace.panes.filter(({ state }) => isInTurn(state))
    }
    this.emit('change')
  }
}
