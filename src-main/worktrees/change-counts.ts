import { EventEmitter } from 'node:events'
import { basename } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Changes } from '../../src-shared/worktrees.ts'
import { FolderWatch } from '../system/folder-watch.ts'
import { statIfThere } from '../system/paths.ts'
import { countChanges, MAX_WATCHED_FOLDERS } from './count.ts'
import type { WorktreeRecord } from './record.ts'

const SETTLE_MS = 300
/** After a count, a checkout rests this many times as long as it took, so a huge one cannot keep git running. */
const REST_FACTOR = 10

class Counter {
  changes: Changes | undefined
  readonly gitDir: string
  readonly #root: string
  readonly #onChange: () => void
  readonly #watch = new FolderWatch((path) => this.#heardOf(path))
  readonly #watched = new Set<string>()
  /** Paths that have changed since the last count. A folder among them may have been replaced. */
  readonly #heard = new Set<string>()
  #ignored = new Set<string>()
  #timer: NodeJS.Timeout | undefined
  #isCounting = false
  #isStale = false
  #restsUntil = 0
  #closed = false

  constructor({ path, gitDir }: WorktreeRecord, onChange: () => void) {
    this.#root = path
    this.gitDir = gitDir
    this.#onChange = onChange
    void this.#count()
  }

  recount(): void {
    this.#isStale = true
    if (this.#isCounting || this.#closed) return
    this.#timer ??= setTimeout(() => void this.#count(), Math.max(SETTLE_MS, this.#restsUntil - performance.now()))
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#timer)
    this.#watch.close()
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
    const count = await countChanges(this.#root).catch(() => undefined)
    if (count) {
      this.#ignored = count.ignored
      const stats = await Promise.all(heard.map((path) => statIfThere(path).catch(() => undefined)))
      this.#watchOnly(
        count.folders,
        heard.filter((path, index) => stats[index]?.isDirectory() && !count.ignored.has(path)),
      )
      const isNews = !isDeepStrictEqual(count.changes, this.changes)
      this.changes = count.changes
      if (isNews && !this.#closed) this.#onChange()
    }
    this.#restsUntil = performance.now() + (performance.now() - began) * REST_FACTOR
    this.#isCounting = false
    if (this.#isStale) this.recount()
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
      this.#isStale = true
    }
  }
}

/** Counts the changed lines of the checkouts that some window shows, and of no others. */
export class ChangeCounts extends EventEmitter<{ change: [] }> {
  readonly #counters = new Map<string, Counter>()
  /** By connection. */
  readonly #shown = new Map<AbortSignal, WorktreeRecord[]>()
  readonly #released = new Set<string>()

  of(root: string): Changes | undefined {
    return this.#counters.get(root)?.changes
  }

  show(viewer: AbortSignal, worktrees: WorktreeRecord[]): void {
    if (viewer.aborted) return
    if (!this.#shown.has(viewer)) viewer.addEventListener('abort', () => this.#shown.delete(viewer) && this.#update())
    this.#shown.set(viewer, worktrees)
    this.#update()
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
    this.#update()
  }

  #update(): void {
    const wanted = new Map([...this.#shown.values()].flat().map((worktree) => [worktree.path, worktree]))
    for (const root of this.#released) wanted.delete(root)
    for (const [root, counter] of this.#counters) {
      if (wanted.has(root)) continue
      counter.close()
      this.#counters.delete(root)
      this.emit('change')
    }
    for (const [root, worktree] of wanted) {
      if (!this.#counters.has(root)) this.#counters.set(root, new Counter(worktree, () => this.emit('change')))
    }
  }
}
