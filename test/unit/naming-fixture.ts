import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import type { AgentLink } from '../../src-main/conversations/agent-link.ts'
import { NameAuthority } from '../../src-main/conversations/authority.ts'
import type { TitleSource } from '../../src-main/conversations/incoming-titles.ts'
import { startNaming, type Naming } from '../../src-main/conversations/naming.ts'
import type { AgentTitle } from '../../src-main/conversations/titles.ts'
import { Store } from '../../src-main/store/store.ts'

/** A call to the agent, which the test ends when and how it likes. */
export interface Call {
  /** Seconds on the controlled clock. */
  at: number
  text: string
  succeed(answer?: string): void
  fail(): void
}

/** Naming on real SQLite and a controlled clock, with an agent whose store does not record authors. */
export class NamingWorld {
  readonly generations: Call[] = []
  readonly writes: Call[] = []
  readonly titles = new Map<string, AgentTitle[]>()
  isOn = true
  isInstalled = true
  /** What the agent offers. */
  readonly offers = { generation: true, writing: true, history: true }
  askedAt: number | undefined
  store!: Store
  names!: NameAuthority
  naming!: Naming
  readonly #folder = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  readonly #began: number

  constructor() {
    vi.useFakeTimers()
    this.#began = Date.now()
    this.#start()
    onTestFinished(async () => {
      await this.naming.stop()
      this.store.close()
      vi.useRealTimers()
      rmSync(this.#folder, { recursive: true })
    })
  }

  conversation(sessionId: string) {
    this.titles.set(sessionId, [])
    return this.store.transact(() => this.names.observe('codex', { sessionId, firstPrompt: 'the prompt' }, '/')).handle
  }

  rename(handle: string, text: string, source: 'user' | 'generated' = 'user') {
    this.store.transact(() => this.names.offer(handle, { text, source }))
  }

  nameOf(handle: string) {
    return this.names.get(handle).name
  }

  /** The agent's store gets a title, from whoever it may be. */
  retitle(sessionId: string, text: string) {
    this.titles.get(sessionId)?.push({ text, at: Date.now(), by: 'unknown' })
  }

  /** The extra milliseconds let chained zero-length timers run. */
  async pass(seconds = 0) {
    await vi.advanceTimersByTimeAsync(seconds * 1000 + 10)
  }

  /** As a killed core: nothing that was under way gets to finish, or to save. */
  crash() {
    // Clearing the timers also puts the clock back.
    const now = Date.now()
    vi.clearAllTimers()
    vi.setSystemTime(now)
    this.store.close()
    this.#start()
  }

  #start() {
    const record = (calls: Call[], done: (text: string) => void = () => undefined) => {
      if (!this.isInstalled) throw new Error('`codex` is not on the PATH.')
      return (text: string, signal: AbortSignal) =>
        new Promise<any>((resolve, reject) => {
          signal.addEventListener('abort', () => reject(signal.reason))
          const at = Math.round((Date.now() - this.#began) / 1000)
          calls.push({
            at,
            text,
            succeed: (answer) => resolve((done(text), answer)),
            fail: () => reject(new Error('It is busy.')),
          })
        })
    }
    const link: AgentLink = {
      titleMaker: () => (this.offers.generation ? record(this.generations) : undefined),
      titleWriter: ({ sessionId = '' }) =>
        this.offers.writing ? record(this.writes, (text) => this.retitle(sessionId, text)) : undefined,
    }
    const history: TitleSource = {
      follows: () => this.offers.history,
      readTitles: async ({ sessionId = '' }) => {
        const titles = this.offers.history ? this.titles.get(sessionId) : undefined
        return (
          titles && { titles: [...titles], shown: titles.at(-1)?.text, askedAt: this.askedAt, overwritesForMs: 120_000 }
        )
      },
    }
    this.store = new Store(join(this.#folder, 'callsign.db'))
    this.names = new NameAuthority(this.store)
    this.naming = startNaming({
      store: this.store,
      names: this.names,
      history,
      link,
      generates: () => this.isOn,
      linkReady: Promise.resolve(),
    })
  }
}
