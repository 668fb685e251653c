import { cleanTitle, TITLE_PROMPT_LENGTH } from '../../src-shared/generated-titles.ts'
import { rankOf } from '../../src-shared/names.ts'
import type { Store } from '../store/store.ts'
import type { AgentLink } from './agent-link.ts'
import type { NameAuthority } from './authority.ts'
import { selectConversations, updateConversation, type ConversationRecord } from './conversations.ts'
import { withinLimit, type Work } from './lane.ts'

/** The waits after the first and the second failure. Each start costs the user, so there is no fourth, ever. */
const RETRY_AFTER_MS = [30_000, 300_000]
const ATTEMPT_LIMIT_MS = 20_000

function needsTitle({ name, title }: ConversationRecord): boolean {
  return rankOf(name.source) < rankOf('generated') && title.starts <= RETRY_AFTER_MS.length
}

/** Asks a conversation's own agent for a short title. */
export class Generation implements Work<ConversationRecord> {
  readonly what = 'generating a title'
  readonly #store: Store
  readonly #names: NameAuthority
  readonly #link: AgentLink
  readonly #isOn: () => boolean

  constructor(store: Store, names: NameAuthority, link: AgentLink, isOn: () => boolean) {
    this.#store = store
    this.#names = names
    this.#link = link
    this.#isOn = isOn
  }

  /** Called on activity in a conversation. It adds no start, and brings none forward. */
  request(handle: string, firstPrompt: string): void {
    const record = this.#names.find(handle)
    if (!record || !needsTitle(record) || record.title.dueAt !== undefined || !this.#isOn()) return
    const title_prompt = firstPrompt.trim().slice(0, TITLE_PROMPT_LENGTH).toWellFormed()
    if (title_prompt === '') return
    this.#store.transact(() =>
      updateConversation(this.#store, record.handle, { title_prompt, title_due_at: Date.now() }),
    )
  }

  /** Uses up its starts. Call it inside a transaction. */
  forgo(handle: string): void {
    updateConversation(this.#store, handle, { title_starts: RETRY_AFTER_MS.length + 1 })
  }

  next(now: number): { job: ConversationRecord } | { at: number } | undefined {
    const [job] = selectConversations(this.#store, 'title_due_at IS NOT NULL ORDER BY title_due_at LIMIT 1')
    const at = job?.title.dueAt ?? now
    return job && (at <= now ? { job } : { at })
  }

  async run(record: ConversationRecord, signal: AbortSignal): Promise<void> {
    const { handle, title } = record
    const make = needsTitle(record) && this.#isOn() ? this.#makerFor(record) : undefined
    if (!make) return this.#schedule(handle, undefined)

    // The start is saved before it is made, with the retry that is right if the core dies during it.
    const retryAfter = RETRY_AFTER_MS[title.starts]
    this.#store.transact(() => {
      updateConversation(this.#store, handle, { title_starts: title.starts + 1 })
      this.#schedule(handle, retryAfter && ATTEMPT_LIMIT_MS + retryAfter)
    })
    const attempt = withinLimit(ATTEMPT_LIMIT_MS, signal, (limited) => make(title.prompt ?? '', limited))
    const text = cleanTitle(await attempt.catch(() => ''))

    // The handle may have been bound meanwhile. It still means this conversation, whatever the pane now shows.
    const current = this.#names.find(handle)
    if (!current) return
    this.#store.transact(() => {
      if (text !== undefined) this.#names.offer(current.handle, { text, source: 'generated' })
      this.#schedule(current.handle, text === undefined ? retryAfter : undefined)
    })
  }

  #makerFor(record: ConversationRecord): ReturnType<AgentLink['titleMaker']> | undefined {
    try {
      return this.#link.titleMaker(record)
    } catch {
      return undefined
    }
  }

  /** The prompt is kept only while a start is still to come. */
  #schedule(handle: string, afterMs: number | undefined): void {
    const changes =
      afterMs === undefined ? { title_due_at: null, title_prompt: null } : { title_due_at: Date.now() + afterMs }
    this.#store.transact(() => updateConversation(this.#store, handle, changes))
  }
}
