import { EventEmitter } from 'node:events'
import { basename, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { PaneWorktree } from '../../src-shared/worktrees.ts'
import { FolderWatch } from '../system/folder-watch.ts'
import { statIfThere } from '../system/paths.ts'
import { baseOf } from './base.ts'
import { countChanges, MAX_WATCHED_FOLDERS, type Count } from './count.ts'
import type { WorktreeRecord } from './record.ts'
import type { WorktreeRecords, WorktreeTable } from './table.ts'

const SETTLE_MS = 300
/** After a count, a checkout rests this many times as long as it took, so a huge one cannot keep git running. */
const REST_FACTOR = 5

type Counts = Pick<PaneWorktree, 'changes' | 'sinceBase'>

interface CountEvents {
  change: []
  /** Its files, its commits or its base may have changed, whether or not the counts will. */
  activity: [root: string]
}

class Counter {
  counts: Counts | undefined
  readonly gitDir: string
  readonly #root: string
  readonly #worktrees: WorktreeTable
  readonly #events: EventEmitter<CountEvents>
  readonly #watch = new FolderWatch((path) => this.#heardOf(path))
  readonly #watched = new Set<string>()
  /** Paths that have changed since the last count. A folder among them may have been replaced. */
  readonly #heard = new Set<string>()
  /** The branch and the base of the last count. */
  #compared: string | undefined
  #ignored = new Set<string>()
  #timer: NodeJS.Timeout | undefined
  #isCounting = false
  #isStale = false
  #restsUntil = 0
  #closed = false

  constructor({ path, gitDir }: WorktreeRecord, worktrees: WorktreeTable, events: EventEmitter<CountEvents>) {
    this.#root = path
    this.gitDir = gitDir
    this.#worktrees = worktrees
    this.#events = events
    void this.#count()
  }

  recount(): void {
    this.#events.emit('activity', this.#root)
    this.#countSoon()
  }

  recountIfRebased(): void {
    const checkout = this.#worktrees.at(this.#root)
    if (checkout && this.#refsOf(checkout).join() !== this.#compared) this.recount()
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#timer)
    this.#watch.close()
  }

  #countSoon(): void {
    this.#isStale = true
    if (this.#isCounting || this.#closed) return
    this.#timer ??= setTimeout(() => void this.#count(), Math.max(SETTLE_MS, this.#restsUntil - performance.now()))
  }

  /** The files of its branch and of its base, which a fetch moves with no other sign. */
  #refsOf(checkout: WorktreeRecord): string[] {
    const base = baseOf(this.#worktrees, checkout)
    const refs = [`heads/${checkout.branch ?? base}`, `heads/${base}`, `remotes/${base}`]
    return refs.map((ref) => join(this.gitDir, 'refs', ref))
  }

  async #askGit(): Promise<Count | undefined> {
    const checkout = this.#worktrees.at(this.#root)
    if (!checkout) return undefined
    const refs = this.#refsOf(checkout)
    this.#compared = refs.join()
    for (const ref of refs) this.#watch.addWayTo(ref)
    return countChanges(checkout, baseOf(this.#worktrees, checkout))
  }

  #heardOf(path: string): void {
    if (this.#ignored.has(path) || basename(path) === '.git') return
    if (this.#heard.size < MAX_WATCHED_FOLDERS) this.#heard.add(path)
    this.recount()
  }

  async #count(): Promise<void> {
    const [began, heard] = [performance.now(), [...this.#heard]]
    this.#heard.clear()
    this.#timer = undefined
    this.#isCounting = true
    this.#isStale = false
    // If git gives no answer, the last count stands.
    const count = await this.#askGit().catch(() => undefined)
    if (count) {
      this.#ignored = count.ignored
      const stats = await Promise.all(heard.map((path) => statIfThere(path).catch(() => undefined)))
      this.#watchOnly(
        count.folders,
        heard.filter((path, index) => stats[index]?.isDirectory() && !count.ignored.has(path)),
      )
      const counts = { changes: count.changes, sinceBase: count.sinceBase }
      const isNews = !isDeepStrictEqual(counts, this.counts)
      this.counts = counts
      if (isNews && !this.#closed) this.#events.emit('change')
    }
    this.#restsUntil = performance.now() + (performance.now() - began) * REST_FACTOR
    this.#isCounting = false
    if (this.#isStale) this.#countSoon()
  }

  /** `renewed` are folders that were made or replaced, whose old watch is of no use. */
  #watchOnly(folders: string[], renewed: string[]): void {
    const wanted = new Set([...new Set([...renewed, ...folders, ...this.#watched])].slice(0, MAX_WATCHED_FOLDERS))
    for (const folder of this.#watched)
      if (!wanted.has(folder) && this.#watched.delete(folder)) this.#watch.remove(folder)
    for (const folder of wanted) {
      if (this.#watched.has(folder) && !renewed.includes(folder)) continue
      this.#watch.add(folder)
      this.#watched.add(folder)
      // Something may have changed there between the count and the watch.
      this.recount()
    }
  }
}

/** Counts the changed lines of the checkouts that some window shows, and of no others. */
export class ChangeCounts extends EventEmitter<CountEvents> {
  readonly #worktrees: WorktreeTable
  readonly #counters = new Map<string, Counter>()
  /** By connection. */
  readonly #shown = new Map<AbortSignal, WorktreeRecord[]>()
  readonly #awaited = new Set<{ viewer: AbortSignal; worktree: WorktreeRecord }>()
  readonly #released = new Set<string>()

  constructor({ store, worktrees }: WorktreeRecords) {
    super()
    this.#worktrees = worktrees
    store.on('commit', (tables) => {
      if (tables.has('worktrees')) for (const counter of this.#counters.values()) counter.recountIfRebased()
    })
  }

  of(root: string): Counts | undefined {
    return this.#counters.get(root)?.counts
  }

  show(viewer: AbortSignal, worktrees: WorktreeRecord[]): void {
    if (viewer.aborted) return
    if (!this.#shown.has(viewer)) viewer.addEventListener('abort', () => this.#shown.delete(viewer) && this.#update())
    this.#shown.set(viewer, worktrees)
    this.#update()
  }

  /**
   * For a client that waits for a checkout to change, until it calls what this returns. A window has `show` for that,
   * since it cannot take back a request when it stops looking.
   */
  watch(viewer: AbortSignal, root: string): (() => void) | undefined {
    const worktree = this.#worktrees.at(root)
    if (!worktree) return undefined
    const awaited = { viewer, worktree }
    this.#awaited.add(awaited)
    this.#update()
    return () => this.#awaited.delete(awaited) && this.#update()
  }

  /** Windows cannot move a folder while anything in it is watched. */
  async whileUnwatched<T>(root: string, work: () => Promise<T>): Promise<T> {
    this.#released.add(root)
    this.#update()
    try {
      return await work()
    } finally {
      this.#released.delete(root)
      this.#update()
    }
  }

  recount(root: string): void {
    this.#counters.get(root)?.recount()
  }

  recountRepository(gitDir: string): void {
    for (const counter of this.#counters.values()) if (counter.gitDir === gitDir) counter.recount()
  }

  close(): void {
    this.#shown.clear()
    this.#awaited.clear()
    this.#update()
  }

  #update(): void {
    const wanted = new Map([...this.#shown.values()].flat().map((worktree) => [worktree.path, worktree]))
    for (const { viewer, worktree } of this.#awaited)
      if (!viewer.aborted && !this.#shown.has(viewer)) wanted.set(worktree.path, worktree)
    for (const root of this.#released) wanted.delete(root)
    for (const [root, counter] of this.#counters) {
      if (wanted.has(root)) continue
      counter.close()
      this.#counters.delete(root)
      this.emit('change')
    }
    for (const [root, worktree] of wanted) {
      if (!this.#counters.has(root)) this.#counters.set(root, new Counter(worktree, this.#worktrees, this))
    }
  }
}
