import type { ConversationData } from './authority.ts'
import { saveMark, type TitleMark } from './authorship.ts'
import type { History } from './history/history.ts'
import { TitleIntake } from './title-intake.ts'
import type { TitleLog } from './titles.ts'

/** As much of history as naming needs. */
export type TitleSource = Pick<History, 'follows' | 'readTitles'>

/** For a title that is expected in an agent now, and cannot wait for history to come across it. */
export class IncomingTitles {
  readonly #data: ConversationData
  readonly #history: TitleSource
  readonly #intake: TitleIntake
  #stopped = false

  constructor(data: ConversationData, history: TitleSource) {
    this.#data = data
    this.#history = history
    this.#intake = new TitleIntake(data)
  }

  mark(handle: string, text: string, by: TitleMark['by']): void {
    saveMark(this.#data.store, handle, text, by)
  }

  /** Reads the agent's titles now. Reading them again changes nothing, so no record of what was read is needed. */
  async check(handle: string): Promise<TitleLog | undefined> {
    const before = this.#data.names.find(handle)
    if (before?.sessionId === undefined) return undefined
    const log = await this.#history.readTitles(before, before.name.source === 'user' ? before.renamedAt : 0)
    if (log && !this.#stopped) this.#data.store.transact(() => this.#intake.take(before.handle, log))
    return log
  }

  stop(): void {
    this.#stopped = true
  }
}
