import { toTitle } from '../../src-shared/automatic-names.ts'
import { messageOf } from '../../src-shared/errors.ts'
import { cleanTitle, TITLE_PROMPT_LENGTH } from '../../src-shared/generated-titles.ts'
import { rankOf } from '../../src-shared/names.ts'
import type { Store } from '../store/store.ts'
import { log } from '../system/log.ts'
import { withTimeout } from '../system/timeout.ts'
import type { AgentLink, TitleMaker } from './agent-link.ts'
import type { ConversationData, NameAuthority } from './authority.ts'
import { selectConversations, updateConversation, type ConversationRecord } from './conversations.ts'
import type { JobQueue } from './job-runner.ts'

/** The waits after the first and the second failure. Each start costs the user, so there is no fourth, ever. */
const RETRY_AFTER_MS = [30_000, 300_000]
const ATTEMPT_LIMIT_SECONDS = 20

function needsTitle({ name, title }: ConversationRecord): boolean {
  return rankOf(name.source) < rankOf('generated') && title.starts <= RETRY_AFTER_MS.length
}

function requireTitle(answer: string): string {
  const title = cleanTitle(answer)
  if (title !== undefined) return title
  const start = toTitle(answer)
  throw new Error(start === undefined ? 'The answer was empty.' : `The answer was no title: "${start}"`)
}

/** Asks a conversation's own agent for a short title. */
export class Generation implements JobQueue<ConversationRecord> {
  readonly what = 'generating a title'
  readonly #store: Store
  readonly #names: NameAuthority
  readonly #link: AgentLink
  readonly #isOn: () => boolean

  constructor({ store, names }: ConversationData, link: AgentLink, isOn: () => boolean) {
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
      this.#schedule(handle, retryAfter && ATTEMPT_LIMIT_SECONDS * 1000 + retryAfter)
    })
    const outcome = await withTimeout(ATTEMPT_LIMIT_SECONDS, signal, (limited) => make(title.prompt ?? '', limited))
      .then((answer) => ({ text: requireTitle(answer) }))
      .catch((error: unknown) => ({ error }))

    // The handle may have been bound meanwhile. It still means this conversation, whatever the pane now shows.
    const current = this.#names.find(handle)
    if (!current) return
    this.#store.transact(() => {
      if ('text' in outcome) this.#names.offer(current.handle, { text: outcome.text, source: 'generated' })
      else this.#noteFailure(current, outcome.error)
      this.#schedule(current.handle, 'text' in outcome ? undefined : retryAfter)
    })
  }

  #makerFor(record: ConversationRecord): TitleMaker | undefined {
    try {
      return this.#link.titleMaker(record)
    } catch (error) {
      this.#noteFailure(record, error)
      return undefined
    }
  }

  /** The cause can quote the prompt, so it goes with the name and not in the log. */
  #noteFailure({ handle, agent }: ConversationRecord, error: unknown): void {
    const title_problem = messageOf(error).replace(/\.?$/, '.')
    this.#store.transact(() => updateConversation(this.#store, handle, { title_problem }))
    log('no title generated', { handle, agent })
  }

  /** The prompt is kept only while a start is still to come. */
  #schedule(handle: string, afterMs: number | undefined): void {
    const changes =
      afterMs === undefined ? { title_due_at: null, title_prompt: null } : { title_due_at: Date.now() + afterMs }
    this.#store.transact(() => updateConversation(this.#store, handle, changes))
  }
}
