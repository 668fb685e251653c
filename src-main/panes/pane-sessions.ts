import { EventEmitter } from 'node:events'
import { CallsignError } from '../../src-shared/errors.ts'
import type { Parting } from '../../src-shared/model.ts'
import { logError } from '../system/log.ts'
import { rememberClosed, removePanes } from './closed-tabs.ts'
import type { PaneContent } from './content.ts'
import type { PaneRecord } from './pane-table.ts'
import type { Records } from './records.ts'
import type { Session } from './session.ts'

/** What a session needs to know of the others. */
export interface Neighbours {
  isRunning(paneId: string): boolean
  /** A tab that is reopened at once may still have its last agent shutting down. This settles when that has gone. */
  predecessorEnded: Promise<void> | undefined
}

/** It starts nothing, and costs little: a session takes what it needs when it is first used. */
export type OpenSession = (pane: PaneRecord, neighbours: Neighbours) => Session

interface PaneSessionsEvents {
  change: []
  /** Some pane has given output, or changed its status. */
  activity: []
  rest: [paneId: string]
  replaced: [paneId?: string]
}

/** Which session each open pane has. */
export class PaneSessions extends EventEmitter<PaneSessionsEvents> {
  readonly #records: Records
  readonly #open: OpenSession
  readonly #sessions = new Map<string, Session>()
  readonly #endings = new Map<string, Promise<void>>()
  #isStopping = false
  #hasStopped = false

  constructor(records: Records, open: OpenSession) {
    super()
    this.setMaxListeners(0)
    this.#records = records
    this.#open = open
  }

  get opened(): Session[] {
    return [...this.#sessions.values()]
  }

  get areAnyRunning(): boolean {
    return this.opened.some(({ isRunning }) => isRunning)
  }

  /** Only the host has the variables that a sleeping agent is to wake with. */
  get needHost(): boolean {
    return this.areAnyRunning || this.opened.some(({ status, callerEnv }) => status.sleep && callerEnv)
  }

  get(paneId: string): Session {
    const known = this.#sessions.get(paneId)
    if (known) return known
    const session = this.#open(this.#records.panes.get(paneId), {
      isRunning: (id) => this.#sessions.get(id)?.isRunning ?? false,
      predecessorEnded: this.#endings.get(paneId),
    })
    session.on('change', () => this.emit('change'))
    for (const event of ['change', 'text'] as const) session.on(event, () => this.emit('activity'))
    session.on('rest', () => this.#isStopping || this.emit('rest', paneId))
    session.on('quit', () => {
      const hasPrompts = session.status.queue !== undefined
      this.close([paneId], hasPrompts).catch((error: unknown) => logError('closing a pane', error))
    })
    this.#sessions.set(paneId, session)
    if (this.#isStopping) void session.end()
    return session
  }

  /** Starts it if it is asleep. */
  async awake(paneId: string): Promise<Session> {
    const session = this.get(paneId)
    if (session.state === 'asleep') await session.start()
    return session
  }

  /** Finds out whether a saved pane can return, without starting it. */
  async check(paneId: string): Promise<void> {
    if (!this.#isStopping && this.#records.panes.find(paneId)) await this.get(paneId).check()
  }

  /** Removes panes of one tab in one transaction, then ends their processes. */
  async close(paneIds: string[], mayReopen: boolean = true): Promise<void> {
    const sessions = (): Session[] => paneIds.flatMap((id) => this.#sessions.get(id) ?? [])
    await Promise.all(sessions().map((session) => session.flush()))
    const { store, panes } = this.#records
    store.transact(() => {
      const closing = paneIds.flatMap((paneId) => panes.find(paneId) ?? [])
      if (mayReopen) rememberClosed(this.#records, closing)
      removePanes(this.#records, closing)
    })
    await Promise.all(sessions().map((session) => this.#release(session, session.close())))
  }

  /** Gives the pane this content and a new session, which can start once the old one's processes have gone. */
  replace(paneId: string, content: PaneContent): Session {
    const [{ store, panes }, old] = [this.#records, this.get(paneId)]
    if (this.#isStopping) throw new CallsignError('NOT_RUNNING', 'Callsign is stopping.')
    store.transact(() => panes.setContent(paneId, content))
    this.#release(old, old.close(true)).catch((error: unknown) => logError('ending a pane', error))
    this.emit('replaced', paneId)
    return this.get(paneId)
  }

  /** The saved panes stay as they are. */
  async stop(parting: Parting): Promise<void> {
    this.#isStopping = true
    const all = this.opened.map((session) => (parting === 'endPanes' ? session.end() : session.leave()))
    await Promise.all([...this.#endings.values(), ...all])
    this.#hasStopped = true
  }

  /** Every process has gone with the host, so each pane gets a new session, as after a reboot. */
  replaceAll(): void {
    if (this.#hasStopped) return
    // Also those that are stopping, or they would save the next host's empty answers as their screens.
    for (const session of this.#sessions.values())
      this.#release(session, session.lose()).catch((error: unknown) => logError('letting go of a pane', error))
    if (this.#isStopping) return
    this.emit('change')
    this.emit('replaced')
  }

  #release(session: Session, ended: Promise<void>): Promise<void> {
    const { paneId } = session
    this.#sessions.delete(paneId)
    const ending: Promise<void> = Promise.all([this.#endings.get(paneId), ended]).then(() => {
      if (this.#endings.get(paneId) === ending) this.#endings.delete(paneId)
    })
    this.#endings.set(paneId, ending)
    return ending
  }
}
