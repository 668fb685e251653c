import pLimit from 'p-limit'
import { createStore } from 'zustand'
import type { OutputOf } from '../../src-shared/contract/operations.ts'
import { messageOf } from '../../src-shared/errors.ts'
import { carryKeys, carryKeysByNumber, parseLines, type Line } from './lines.ts'
import type { ChangedFile, Listing, Review } from '../core/changes-listing.ts'

/** What the reader has asked to see of a file, beyond the usual. It holds for later versions too. */
interface Extras {
  unfold?: boolean
  wholeFile?: boolean
}

export interface FileDiff extends Omit<OutputOf<'fileChanges'>, 'patch'> {
  /** Of the file in its scope. */
  version: string
  extras: Extras
  lines: Line[]
  /** Every line is here. The core leaves them out of a file that is too large. */
  isWhole: boolean
  error?: string
  /** It is tried again with the next list. */
  failedIn?: Review
}

/** Each is a run of git. */
const AT_ONCE = 4

function isUnbroken(lines: Line[]): boolean {
  return lines.filter(({ old }) => old !== undefined).every(({ old }, index) => old === index + 1)
}

/** The diffs of a listing's files, each fetched when it is first needed. One that is out of date stands until then. */
export class FileDiffs {
  readonly store = createStore<{ byPath: ReadonlyMap<string, FileDiff> }>(() => ({ byPath: new Map() }))
  readonly #listing: Listing
  readonly #underWay = new Map<string, Promise<void>>()
  /** The first file has the machine to itself. */
  readonly #limit = pLimit(1)
  #wanted = new Set<string>()

  constructor(listing: Listing) {
    this.#listing = listing
  }

  of(path: string): FileDiff | undefined {
    return this.store.getState().byPath.get(path)
  }

  /** Fetches those that are missing or old. Any that have been scrolled past before their turn are left. */
  want(paths: string[]): void {
    this.#wanted = new Set(paths)
    const stale = this.#listing.store
      .getState()
      .review?.files.filter((file) => this.#wanted.has(file.path) && !this.#isFresh(file))
    for (const { path } of stale ?? []) {
      if (this.#underWay.has(path)) continue
      const turn = this.#limit(async () => {
        while (this.#wanted.has(path) && !this.#isFresh(this.#fileAt(path))) await this.#fetch(path)
        this.#underWay.delete(path)
        this.#limit.concurrency = AT_ONCE
      })
      this.#underWay.set(path, turn)
    }
  }

  /** Fetches it now, with more than before if that is asked. */
  async load(path: string, extras?: Extras): Promise<void> {
    if (extras || !this.#isFresh(this.#fileAt(path))) await this.#underWay.get(path)
    if (extras || !this.#isFresh(this.#fileAt(path))) await this.#fetch(path, extras)
  }

  #fileAt(path: string): ChangedFile | undefined {
    return this.#listing.store.getState().review?.files.find((file) => file.path === path)
  }

  #versionOf({ version }: ChangedFile): string {
    return `${this.#listing.store.getState().review?.uncommitted}:${version}`
  }

  #isFresh(file: ChangedFile | undefined): boolean {
    if (!file) return true
    const { review } = this.#listing.store.getState()
    const { version, failedIn = review } = this.of(file.path) ?? {}
    return version === this.#versionOf(file) && failedIn === review
  }

  async #fetch(path: string, more?: Extras): Promise<void> {
    const [file, { core, cwd, store }] = [this.#fileAt(path), this.#listing]
    if (!file) return
    const { review } = store.getState()
    const input = { cwd, path, from: file.from, uncommitted: review?.uncommitted }
    const version = this.#versionOf(file)
    const extras = { ...this.of(path)?.extras, ...more }
    const answer = await core
      .call('fileChanges', { ...input, ...extras })
      .then(({ patch = '', ...rest }) => ({ ...rest, lines: parseLines(patch) }))
      .catch((error: unknown) => messageOf(error))
    const before = this.of(path)
    // What was shown stays, so that the reader's place does.
    const diff: FileDiff =
      typeof answer === 'string'
        ? { lines: [], isWhole: false, ...before, version, extras, error: answer, failedIn: review }
        : { ...answer, version, extras, isWhole: extras.wholeFile === true && isUnbroken(answer.lines) }
    if (before && !diff.failedIn) (before.version === version ? carryKeysByNumber : carryKeys)(before.lines, diff.lines)
    this.store.setState(({ byPath }) => ({ byPath: new Map(byPath).set(path, diff) }))
  }
}
