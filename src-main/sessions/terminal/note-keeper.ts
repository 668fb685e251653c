import { isDeepStrictEqual } from 'node:util'

/** A draft is noted once typing pauses, so that no key waits behind a note. */
const AFTER_KEY_MS = 300

/** Sends the host a terminal's note whenever that has changed. It sends none before `begin`, or after `stop`. */
export class NoteKeeper {
  readonly #describe: () => unknown
  readonly #send: (note: unknown) => Promise<void>
  #last: { note: unknown; kept: Promise<unknown> } | undefined
  #isStopped = false
  #isDue = false
  #afterKeys: NodeJS.Timeout | undefined

  constructor(describe: () => unknown, send: (note: unknown) => Promise<void>) {
    this.#describe = describe
    this.#send = send
  }

  /** `send` may give the host more along with the note, and its failure is the caller's. */
  async begin(send: (note: unknown) => Promise<void> = this.#send): Promise<void> {
    const note = this.#describe()
    const sent = send(note)
    this.#last = { note, kept: sent.catch(() => undefined) }
    await sent
  }

  /** Resolves once the host has the note as it stands now. */
  async keep(): Promise<void> {
    if (!this.#last || this.#isStopped) return
    const note = this.#describe()
    if (!isDeepStrictEqual(note, this.#last.note)) this.#last = { note, kept: this.#send(note) }
    await this.#last.kept
  }

  /** Once whatever else follows from the same event has happened. One that is `evenIfSame` lets the host forget events. */
  keepSoon(evenIfSame: boolean = false): void {
    if (evenIfSame && this.#last) this.#last.note = undefined
    if (this.#isDue) return
    this.#isDue = true
    queueMicrotask(() => {
      this.#isDue = false
      void this.keep()
    })
  }

  keepAfterKeys(): void {
    this.#afterKeys = this.#afterKeys?.refresh() ?? setTimeout(() => void this.keep(), AFTER_KEY_MS).unref()
  }

  stop(): void {
    this.#isStopped = true
  }
}
