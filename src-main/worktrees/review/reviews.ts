import type { OutputOf } from '../../../src-shared/contract/operations.ts'
import { shortHash } from '../../system/ids.ts'
import { baseOf } from '../base.ts'
import type { ChangeCounts } from '../change-counts.ts'
import type { WorktreeRecords } from '../table.ts'
import { describeFile } from './changed-files.ts'
import { requirePresent } from './checkout.ts'
import type { OldSide } from './diff.ts'
import { Follower } from './follower.ts'
import { listingOf, type Listing } from './listing.ts'
import { NOTE_TABLES, type ReviewNotes } from './notes.ts'
import { placeComments } from './place-comments.ts'

/** A client asks again as soon as it has an answer, so the watch and the last look are kept for that long. */
const LINGER_MS = 2000
/** A client cannot take a request back. Past this many for one checkout, its oldest is answered with no news. */
const MAX_WAITING = 4

type Review = OutputOf<'review'>

export interface ReviewRecords extends WorktreeRecords {
  reviewNotes: ReviewNotes
}

interface Reader {
  viewer: AbortSignal
  isWaiting: boolean
}

/** Answers those who review a checkout, at once or when it has changed. */
export class Reviews {
  readonly #records: ReviewRecords
  readonly #counts: ChangeCounts
  readonly #followed = new Map<string, { follower: Follower; readers: Set<Reader> }>()

  constructor(records: ReviewRecords, counts: ChangeCounts) {
    this.#records = records
    this.#counts = counts
    counts.on('activity', (root) => this.#followed.get(root)?.follower.filesChanged())
    records.store.on('commit', (tables) => {
      for (const [root, { follower }] of this.#followed) {
        if (tables.has('worktrees') && records.worktrees.at(root)?.state !== 'present') follower.forget()
        else if (NOTE_TABLES.some((table) => tables.has(table))) follower.wake()
      }
    })
  }

  /** With `after`, once its version is another. `viewer` is the connection. */
  async read(viewer: AbortSignal, root: string, uncommitted: boolean, after: string | undefined): Promise<Review> {
    const reader = { viewer, isWaiting: after !== undefined }
    const follower = this.#enter(root, reader)
    const unwatch = reader.isWaiting ? this.#counts.watch(viewer, root) : undefined
    const wake = (): void => follower.wake()
    viewer.addEventListener('abort', wake)
    try {
      if (after === undefined) {
        // It may find what no watch has seen, which the others then get too.
        const listing = follower.lookAgain(uncommitted)
        follower.wake()
        return await this.#reviewOf(await listing, uncommitted)
      }
      for (;;) {
        viewer.throwIfAborted()
        const { news } = follower
        const review = await this.#reviewOf(await follower.latest(uncommitted), uncommitted)
        if (review.version !== after || !reader.isWaiting) return review
        await news
      }
    } finally {
      reader.isWaiting = false
      viewer.removeEventListener('abort', wake)
      setTimeout(() => {
        unwatch?.()
        this.#leave(root, reader)
      }, LINGER_MS).unref()
    }
  }

  /** What the list that is being read was compared with. Its files' diffs go by the same, which also spares four runs of git. */
  oldSideOf(root: string, uncommitted: boolean): OldSide | undefined {
    return this.#followed.get(root)?.follower.settled(uncommitted)
  }

  /** Callsign itself has changed its files. */
  noteEdit(root: string): void {
    this.#counts.recount(root)
    this.#followed.get(root)?.follower.forget()
  }

  #enter(root: string, reader: Reader): Follower {
    const followed = this.#followed.get(root) ?? {
      follower: new Follower((uncommitted) => this.#look(root, uncommitted)),
      readers: new Set(),
    }
    this.#followed.set(root, followed)
    followed.readers.add(reader)
    const waiting = [...followed.readers].filter(({ viewer, isWaiting }) => viewer === reader.viewer && isWaiting)
    for (const oldest of waiting.slice(0, -MAX_WAITING)) {
      oldest.isWaiting = false
      followed.follower.wake()
    }
    return followed.follower
  }

  #leave(root: string, reader: Reader): void {
    const readers = this.#followed.get(root)?.readers
    if (readers?.delete(reader) && readers.size === 0) this.#followed.delete(root)
  }

  async #look(root: string, uncommitted: boolean): Promise<Listing> {
    const { worktrees } = this.#records
    const checkout = await requirePresent(worktrees.at(root), root)
    return listingOf({ checkout, base: baseOf(worktrees, checkout), uncommitted }).catch(async (error: unknown) => {
      await requirePresent(worktrees.at(root), root)
      throw error
    })
  }

  async #reviewOf(listing: Listing, uncommitted: boolean): Promise<Review> {
    const { root, base, commits, omitted } = listing
    const { reviewNotes } = this.#records
    const marks = reviewNotes.viewed(root, uncommitted)
    const files = listing.files.map((file) => {
      const { path, version } = file
      return { ...describeFile(file), version, viewed: marks.get(path) === version || undefined }
    })
    const comments = await placeComments(listing, reviewNotes.comments(root))
    const review = { base, commits, files, omitted: omitted || undefined, comments }
    return { ...review, version: shortHash(JSON.stringify(review)) }
  }
}
