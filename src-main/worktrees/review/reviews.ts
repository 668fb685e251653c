import type { OutputOf } from '../../../src-shared/contract/operations.ts'
import { shortHash } from '../../system/ids.ts'
import { baseOf } from '../base.ts'
import type { ChangeCounts } from '../change-counts.ts'
import type { WorktreeRecords } from '../table.ts'
import { describeFile } from './changed-files.ts'
import { requirePresent } from './checkout.ts'
import type { FileReader } from './file-reader.ts'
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

interface Request {
  viewer: AbortSignal
  isWaiting: boolean
}

/** Answers those who review a checkout, at once or when it has changed. */
export class Reviews {
  readonly #records: ReviewRecords
  readonly #counts: ChangeCounts
  readonly #followed = new Map<string, { follower: Follower; requests: Set<Request> }>()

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
    const request = { viewer, isWaiting: after !== undefined }
    const follower = this.#enter(root, request)
    const unwatch = request.isWaiting ? this.#counts.watch(viewer, root) : undefined
    const wake = (): void => follower.wake()
    viewer.addEventListener('abort', wake)
    try {
      if (after === undefined) {
        // It may find what no watch has seen, which the others then get too.
        const listing = follower.lookAgain(uncommitted)
        follower.wake()
        const review = await this.#reviewOf(await listing, uncommitted)
        // The first files are read while the client draws the list.
        setImmediate(() => follower.reader(uncommitted)?.readAround(0))
        return review
      }
      for (;;) {
        viewer.throwIfAborted()
        const { news } = follower
        const review = await this.#reviewOf(await follower.latest(uncommitted), uncommitted)
        if (review.version !== after || !request.isWaiting) return review
        await news
      }
    } finally {
      request.isWaiting = false
      viewer.removeEventListener('abort', wake)
      setTimeout(() => {
        unwatch?.()
        this.#leave(root, request)
      }, LINGER_MS).unref()
    }
  }

  /** While the checkout is being reviewed. */
  fileReader(root: string, uncommitted: boolean): FileReader | undefined {
    return this.#followed.get(root)?.follower.reader(uncommitted)
  }

  /** Callsign itself has changed its files. */
  noteEdit(root: string): void {
    this.#counts.recount(root)
    this.#followed.get(root)?.follower.forget()
  }

  #enter(root: string, request: Request): Follower {
    const followed = this.#followed.get(root) ?? {
      follower: new Follower((uncommitted) => this.#look(root, uncommitted)),
      requests: new Set(),
    }
    this.#followed.set(root, followed)
    followed.requests.add(request)
    const waiting = [...followed.requests].filter(({ viewer, isWaiting }) => viewer === request.viewer && isWaiting)
    for (const oldest of waiting.slice(0, -MAX_WAITING)) {
      oldest.isWaiting = false
      followed.follower.wake()
    }
    return followed.follower
  }

  #leave(root: string, request: Request): void {
    const requests = this.#followed.get(root)?.requests
    if (requests?.delete(request) && requests.size === 0) this.#followed.delete(root)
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
    const { root, subject, commits, omitted } = listing
    const { reviewNotes } = this.#records
    const marks = reviewNotes.viewed(root, uncommitted)
    const files = listing.files.map((file) => {
      const { path, version } = file
      return { ...describeFile(file), version, viewed: marks.get(path) === version || undefined }
    })
    const comments = await placeComments(listing, reviewNotes.comments(root))
    const review = { base: subject.base, commits, files, omitted: omitted || undefined, comments }
    return { ...review, version: shortHash(JSON.stringify(review)) }
  }
}
