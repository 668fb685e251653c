import { changesOfFile, changesOfOrdinary, isOrdinary, type Asked, type Shown } from './file-changes.ts'
import { withSecondLook, type Listing } from './listing.ts'

/** Each run of git holds up the main thread as it starts, so a file is read with those that will be asked for next. */
const BATCH = { before: 8, after: 24 }

/** Gives the diffs of one listing's files, against the commit that the listing was compared with. */
export class FileReader {
  readonly #listing: Listing
  readonly #batches = new Map<string, Promise<Map<string, Shown> | undefined>>()

  constructor(listing: Listing) {
    this.#listing = listing
  }

  async read(asked: Asked): Promise<Shown> {
    const { subject, files } = this.#listing
    const index = files.findIndex(({ path, from }) => path === asked.path && from === asked.from)
    const isUsual = index !== -1 && !asked.unfold && !asked.wholeFile
    if (isUsual && !this.#batches.has(asked.path)) this.readAround(index)
    const shown = isUsual ? (await this.#batches.get(asked.path))?.get(asked.path) : undefined
    return shown ?? withSecondLook(() => changesOfFile(subject, asked))
  }

  /** If that fails, each is read by itself when it is asked for. */
  readAround(index: number): void {
    const { subject, files } = this.#listing
    const near = files.slice(Math.max(0, index - BATCH.before), index + BATCH.after)
    const wanted = near.filter((file) => isOrdinary(file) && !this.#batches.has(file.path))
    if (wanted.length === 0) return
    const batch = changesOfOrdinary(subject, wanted).catch(() => undefined)
    for (const { path } of wanted) this.#batches.set(path, batch)
  }
}
