import { FileReader } from './file-reader.ts'
import type { Listing } from './listing.ts'

/** An agent writes several files for one edit. */
const SETTLE_MS = 100
/** After a look, a checkout rests this many times as long as it took, so a busy agent cannot keep git running. */
const REST_FACTOR = 3

/** What git last said of one checkout, for all who are reviewing it. Git is asked again only when one of them asks. */
export class Follower {
  readonly #look: (uncommitted: boolean) => Promise<Listing>
  readonly #listings = new Map<boolean, Promise<Listing>>()
  readonly #readers = new Map<boolean, { began: number; reader: FileReader }>()
  #news = Promise.withResolvers<void>()
  #looks = 0
  #isStale = false
  #restsUntil = 0
  #timer: NodeJS.Timeout | undefined

  constructor(look: (uncommitted: boolean) => Promise<Listing>) {
    this.#look = look
  }

  /** Settles at the next thing that may change a review. */
  get news(): Promise<void> {
    return this.#news.promise
  }

  latest(uncommitted: boolean): Promise<Listing> {
    return this.#listings.get(uncommitted) ?? this.lookAgain(uncommitted)
  }

  /** Of the newest listing that there has been. */
  reader(uncommitted: boolean): FileReader | undefined {
    return this.#readers.get(uncommitted)?.reader
  }

  lookAgain(uncommitted: boolean): Promise<Listing> {
    const [began, listing] = [performance.now(), this.#look(uncommitted)]
    this.#listings.set(uncommitted, listing)
    this.#looks++
    void listing
      .then((found) => {
        if (began >= (this.#readers.get(uncommitted)?.began ?? 0))
          this.#readers.set(uncommitted, { began, reader: new FileReader(found) })
      })
      .catch(() => this.#listings.get(uncommitted) === listing && this.#listings.delete(uncommitted))
      .then(() => {
        this.#looks--
        this.#restsUntil = performance.now() + (performance.now() - began) * REST_FACTOR
        if (this.#isStale) this.filesChanged()
      })
    return listing
  }

  filesChanged(): void {
    this.#isStale = true
    if (this.#looks > 0) return
    const delayMs = Math.max(SETTLE_MS, this.#restsUntil - performance.now())
    this.#timer ??= setTimeout(() => this.forget(), delayMs).unref()
  }

  /** With no rest, as for a change that the user has just made. */
  forget(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#isStale = false
    this.#listings.clear()
    this.wake()
  }

  wake(): void {
    this.#news.resolve()
    this.#news = Promise.withResolvers<void>()
  }
}
