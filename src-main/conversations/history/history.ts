import { EventEmitter } from 'node:events'
import type { IndexState } from '../../../src-shared/history.ts'
import { AGENT_KINDS, type AgentKind } from '../../../src-shared/kinds.ts'
import { ADAPTERS, configOf } from '../../agents/adapters.ts'
import type { Records } from '../../panes/records.ts'
import { userEnvironment, withConfig, type Environment } from '../../system/environment.ts'
import type { HomePaths } from '../../system/home.ts'
import type { TitleLog } from '../agent-link.ts'
import type { AgentSetup, ConversationRecord } from '../conversations.ts'
import { saveSighting, type StoreOrigin } from './sightings.ts'
import type { Ending, Sighting, StoreAddress } from './thread-calls.ts'
import { HistoryThread } from './thread.ts'

/** A conversation that history has yet to see, as after an upgrade, has only its own setup to go by. */
const KNOWN_STORES = `
  SELECT provider, config FROM agent_stores
  UNION SELECT provider, setup -> 'env' FROM conversations WHERE presence IS NULL AND session_id IS NOT NULL`

export interface HistoryLinks {
  /** Lets a pane that shows one of these claim it first, so that the pane's handle and revision carry on unmerged. */
  offerToPanes(sessionIds: string[]): Promise<void>
  takeTitles(handle: string, titles: TitleLog): void
}

/** Follows every store that an agent is known to use, and gives each conversation there a record and a name. */
export class History extends EventEmitter<{ change: [] }> {
  state: IndexState = { indexing: true, progress: 0, problems: [] }
  readonly #records: Records
  readonly thread: HistoryThread
  readonly #links: HistoryLinks
  #env = userEnvironment(process.env)
  #isClosed = false
  readonly #stores = new Map<string, StoreOrigin & { address: StoreAddress }>()
  #announcement: NodeJS.Immediate | undefined

  constructor(paths: HomePaths, records: Records, links: HistoryLinks, environmentKnown: Promise<unknown>) {
    super()
    this.setMaxListeners(0)
    this.#records = records
    this.#links = links
    this.thread = new HistoryThread(
      { database: paths.database, index: paths.historyIndex },
      { take: (sightings) => this.#take(sightings), announce: (state) => this.#setState(state) },
    )
    this.thread.on('restart', () => this.#stores.forEach(({ address }) => this.#startFollowing(address)))
    records.store.on('commit', (tables) => tables.has('conversations') && this.#announce())

    void environmentKnown.then(() => this.#followKnownStores())
  }

  followStoresOf(env: Environment): void {
    for (const provider of AGENT_KINDS) this.#follow(provider, env)
  }

  /** Its store is followed from then on. */
  readTitles(provider: AgentKind, setup: AgentSetup, sessionId: string, since: number): Promise<TitleLog | undefined> {
    const store = this.#follow(provider, withConfig(this.#env, setup.env))
    return this.thread.ask((calls) => calls.titles(store, sessionId, since))
  }

  ending({ provider, setup, sessionId = '' }: ConversationRecord): Promise<Ending> {
    const store = this.#follow(provider, withConfig(this.#env, setup.env))
    return this.thread.ask((calls) => calls.ending(store, sessionId))
  }

  /** For a conversation whose agent has given a sign of writing to it. */
  lookAgain({ provider, setup, sessionId }: ConversationRecord): void {
    if (sessionId === undefined) return
    const store = this.#follow(provider, withConfig(this.#env, setup.env))
    // A thread that takes a dead one's place lists every store anyway.
    this.thread.ask((calls) => calls.lookAgain(store, sessionId)).catch(() => undefined)
  }

  async catchUp(limitMs: number, retries: boolean): Promise<void> {
    // The list does not need the thread.
    await this.thread.ask(async (calls) => this.#setState(await calls.catchUp(limitMs, retries))).catch(() => undefined)
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await this.thread.close()
    clearImmediate(this.#announcement)
  }

  #followKnownStores(): void {
    if (this.#isClosed) return
    this.#env = userEnvironment(process.env)
    this.followStoresOf(this.#env)
    for (const { provider, config } of this.#records.store.all<{ provider: AgentKind; config: string }>(KNOWN_STORES)) {
      this.#follow(provider, withConfig(this.#env, JSON.parse(config) as AgentSetup['env']))
    }
  }

  #follow(provider: AgentKind, env: Environment): StoreAddress {
    const { locate, pin } = ADAPTERS[provider].history
    const id = `${provider} ${locate(env)}`
    const known = this.#stores.get(id)
    if (known) return known.address
    const address = { id, provider, env }
    const config = configOf(provider, env)
    // A caller with another home folder has stores that the core's own defaults do not lead to.
    const isFound = (variables: AgentSetup['env']): boolean => locate(withConfig(this.#env, variables)) === locate(env)
    this.#stores.set(id, { address, provider, config: isFound(config) ? config : { ...config, ...pin(env) } })
    this.#startFollowing(address)
    return address
  }

  #startFollowing(address: StoreAddress): void {
    this.#setState({ ...this.state, indexing: true })
    // The next thread is told of every store.
    this.thread.ask((calls) => calls.follow(address)).catch(() => undefined)
  }

  async #take(sightings: Sighting[]): Promise<void> {
    await this.#links.offerToPanes(sightings.map(({ sessionId }) => sessionId))
    this.#records.store.transact(() => {
      for (const sighting of sightings) {
        const origin = this.#stores.get(sighting.store)
        const handle = origin && saveSighting(this.#records, origin, sighting)
        if (handle !== undefined && sighting.titles) this.#links.takeTitles(handle, sighting.titles)
      }
    })
  }

  #setState(state: IndexState): void {
    if (JSON.stringify(state) === JSON.stringify(this.state)) return
    this.state = state
    this.#announce()
  }

  #announce(): void {
    this.#announcement ??= setImmediate(() => {
      this.#announcement = undefined
      this.emit('change')
    })
  }
}
