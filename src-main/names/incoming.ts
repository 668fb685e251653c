import { toTitle } from '../../src-shared/automatic-names.ts'
import type { AgentKind } from '../../src-shared/kinds.ts'
import { nameProblem, type SyncState } from '../../src-shared/names.ts'
import { logError } from '../log.ts'
import type { Store } from '../store/store.ts'
import type { AgentLink, AgentTitle, TitleLog } from './agent-link.ts'
import type { NameAuthority } from './authority.ts'
import { attribute, isSameTitle, saveMark, type TitleMark } from './authorship.ts'
import { updateConversation, type AgentSetup, type ConversationRecord } from './conversations.ts'

export function setSync(store: Store, handle: string, sync: SyncState, reason?: string, dueAt?: number): void {
  store.transact(() =>
    updateConversation(store, handle, { sync, sync_reason: reason ?? null, sync_due_at: dueAt ?? null }),
  )
}

/** Takes in the titles that conversations get inside their agents, whether or not Callsign is running them. */
export class Incoming {
  readonly #store: Store
  readonly #names: NameAuthority
  readonly #link: AgentLink
  readonly #changed = new Set<string>()
  #draining: Promise<void> | undefined
  #stopped = false

  constructor(store: Store, names: NameAuthority, link: AgentLink) {
    this.#store = store
    this.#names = names
    this.#link = link
  }

  /** Watches every store that holds a known conversation, which also finds what changed while no core ran. */
  watchAll(): void {
    const sql = "SELECT DISTINCT provider, setup -> 'env' AS env FROM conversations WHERE session_id IS NOT NULL"
    for (const { provider, env } of this.#store.all<{ provider: AgentKind; env: string }>(sql)) {
      this.#watch(provider, { args: [], env: JSON.parse(env) as AgentSetup['env'] })
    }
  }

  mark(handle: string, text: string, by: TitleMark['by']): void {
    saveMark(this.#store, handle, text, by)
  }

  /** Reads the agent's titles now. Reading them again changes nothing, so no record of what was read is needed. */
  async check(handle: string): Promise<TitleLog | undefined> {
    const before = this.#names.find(handle)
    if (before?.sessionId === undefined) return undefined
    this.#watch(before.provider, before.setup)
    const log = await this.#link.readTitles(before, before.name.source === 'user' ? before.renamedAt : 0)
    if (log && !this.#stopped) this.#store.transact(() => this.#take(before.handle, log))
    return log
  }

  /** As `check`, in the background and one at a time. */
  checkSoon(handle: string): void {
    if (this.#stopped) return
    this.#changed.add(handle)
    this.#draining ??= this.#drain()
  }

  async stop(): Promise<void> {
    this.#stopped = true
    this.#changed.clear()
    await this.#draining
  }

  #watch(provider: AgentKind, setup: AgentSetup): void {
    this.#link.watchTitles(provider, setup, (sessionId, title) => {
      const record = this.#stopped ? undefined : this.#names.findSession(provider, sessionId)
      if (!record) return
      const isSettled = record.name.source === 'user' && record.name.sync === 'synced' && title === record.name.text
      if (!isSettled) this.checkSoon(record.handle)
    })
  }

  async #drain(): Promise<void> {
    for (const handle of this.#changed) {
      this.#changed.delete(handle)
      await this.check(handle).catch((error: unknown) => logError("reading an agent's titles", error))
    }
    this.#draining = undefined
  }

  #take(handle: string, log: TitleLog): void {
    const marks = this.#store.all<TitleMark>(
      'SELECT text, at, by FROM title_marks WHERE handle = ? ORDER BY at',
      handle,
    )
    const titles = attribute(log, marks).flatMap((title) => {
      const text = nameProblem(title.text) ? toTitle(title.text) : title.text.trim()
      return text === undefined ? [] : [{ ...title, text }]
    })
    const typed = titles.findLast(({ by }) => by === 'person')
    if (typed) this.#names.renameAsOf(handle, typed.text, typed.at)
    const foreign = titles.findLast(({ by }) => by === 'stranger')
    if (foreign) this.#names.takeFromAgentStore(handle, foreign.text)
    const automatic = titles.find(({ by }) => by === 'agent')
    if (automatic) this.#names.offer(handle, { text: automatic.text, source: 'agent' })
    this.#compare(this.#names.get(handle), log.shown, titles.at(-1))
  }

  #compare({ handle, name, write }: ConversationRecord, shown: string | undefined, last: AgentTitle | undefined): void {
    if (name.sync === undefined) return
    if (isSameTitle(shown, name.text)) return setSync(this.#store, handle, 'synced')
    if (name.sync === 'synced' && last?.by === 'stranger') {
      setSync(this.#store, handle, 'unsynced', `Another program has since titled it "${last.text}" in the agent.`)
    } else if (name.sync === 'synced' || (write.cycles === 0 && last && (write.dueAt ?? 0) > Date.now())) {
      // Something automatic has overwritten the name, or the agent's own title, which the write waited for, has come.
      setSync(this.#store, handle, 'pending', undefined, Date.now())
    }
  }
}
