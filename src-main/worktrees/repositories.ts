import { EventEmitter } from 'node:events'
import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import pLimit, { type LimitFunction } from 'p-limit'
import { CallsignError } from '../../src-shared/errors.ts'
import { FolderWatch } from '../system/folder-watch.ts'
import { reconcile, type Observed } from './reconcile.ts'
import { adminFoldersOf, type Repository } from './repository.ts'
import { settle } from './settle.ts'
import type { WorktreeRecords } from './table.ts'

/** Git writes several files for one command. */
const SETTLE_MS = 150
/** The files in git's folders that say which worktrees there are, and on which branches. */
const STRUCTURE = /^(HEAD|gitdir|locked|worktrees|tables\.list)$/

interface Followed {
  watch?: FolderWatch
  timer?: NodeJS.Timeout
  lock: LimitFunction
  /** The worktrees whose folders were not there in the last turn, though they were not known to have gone. */
  missing?: string[]
}

interface RepositoryEvents {
  /** A commit or a change to the index, which moves the count of changed lines. */
  activity: [gitDir: string]
}

/** Keeps the saved worktrees of each repository true to git, and does one thing at a time to each. */
export class Repositories extends EventEmitter<RepositoryEvents> {
  readonly #records: WorktreeRecords
  readonly #followed = new Map<string, Followed>()
  /** The paths of the changes that are under way out of turn. */
  readonly #outOfTurn = new Set<string>()
  /** By git folder. */
  readonly #mergeLocks = new Map<string, LimitFunction>()
  readonly #stopped = new AbortController()

  constructor(records: WorktreeRecords) {
    super()
    this.#records = records
  }

  get signal(): AbortSignal {
    return this.#stopped.signal
  }

  /** One after another, so that a machine with many repositories does not start with a burst of processes. */
  async start(): Promise<void> {
    const { worktrees } = this.#records
    for (const repository of [...worktrees.pending(), ...worktrees.repositories()]) await this.follow(repository)
  }

  /** Asks git once, and from then on whenever its files change. A failure leaves what is known as it is. */
  async follow(repository: Repository): Promise<void> {
    if (!this.#followed.has(repository.gitDir)) await this.refresh(repository).catch(() => undefined)
  }

  refresh(repository: Repository): Promise<Observed[]> {
    return this.withLock(repository, async (observed) => observed)
  }

  /** Runs `work` alone, on what git says now. What it changes is taken in by `reconcile`, or by the next turn. */
  withLock<T>({ gitDir, project }: Repository, work: (observed: Observed[]) => Promise<T>): Promise<T> {
    const repository = { gitDir, project }
    const followed = this.#followed.get(gitDir) ?? { lock: pLimit(1) }
    this.#followed.set(gitDir, followed)
    return followed.lock(async () => {
      this.signal.throwIfAborted()
      if (!existsSync(gitDir)) throw new CallsignError('GIT_FAILED', `${gitDir} is not there. Is its disk mounted?`)
      await this.#watch(repository, followed)
      // In its own turn no change is under way, so any that is saved was cut off, or is made out of turn.
      const cutOff = this.#records.worktrees
        .pending()
        .filter((change) => change.gitDir === gitDir && !this.#outOfTurn.has(change.path))
      for (const change of cutOff) await settle(this.#records, change).catch(() => undefined)
      const observed = await reconcile(this.#records, repository)
      for (const { path, isMain } of observed) if (!isMain) followed.watch?.addWayTo(path)
      // One that was deleted between git's answer and its watch would never be heard of, so git is asked once more.
      const missing = observed.flatMap(({ path, presence }) => (presence === 'gone' || existsSync(path) ? [] : path))
      if (missing.some((path) => !followed.missing?.includes(path))) this.#refreshSoon(repository, followed)
      followed.missing = missing
      return work(observed)
    })
  }

  /** One merge at a time is made, so that each starts from the last. Unlike a turn, this holds up nothing else. */
  withMergeLock<T>({ gitDir }: Repository, work: () => Promise<T>): Promise<T> {
    const lock = this.#mergeLocks.get(gitDir) ?? pLimit(1)
    this.#mergeLocks.set(gitDir, lock)
    return lock(work)
  }

  /** For a slow change that others need not wait for. A second at the same `path` is refused with `ifBusy`. */
  async outOfTurn<T>(path: string, ifBusy: string, work: () => Promise<T>): Promise<T> {
    if (this.#outOfTurn.has(path)) throw new CallsignError('GIT_FAILED', ifBusy)
    this.#outOfTurn.add(path)
    return work().finally(() => this.#outOfTurn.delete(path))
  }

  async close(): Promise<void> {
    this.#stopped.abort(new CallsignError('NOT_RUNNING', 'Callsign stopped.'))
    await Promise.all([...this.#followed.values()].map(({ lock }) => lock(() => undefined)))
    for (const { watch, timer } of this.#followed.values()) {
      watch?.close()
      clearTimeout(timer)
    }
  }

  #refreshSoon(repository: Repository, followed: Followed): void {
    followed.timer ??= setTimeout(() => {
      followed.timer = undefined
      this.refresh(repository).catch(() => undefined)
    }, SETTLE_MS)
  }

  /** Before git is asked, so that no change falls between the answer and the watch. */
  async #watch(repository: Repository, followed: Followed): Promise<void> {
    const { gitDir } = repository
    const list = join(gitDir, 'worktrees')
    const watch = (followed.watch ??= new FolderWatch((path) => {
      const name = basename(path)
      if (name.endsWith('.lock')) return
      if (name === 'index' || STRUCTURE.test(name)) this.emit('activity', gitDir)
      const isOwnFile = path.startsWith(gitDir) && dirname(path) !== list
      if (isOwnFile && (!STRUCTURE.test(name) || basename(dirname(path)) === 'logs')) return
      this.#refreshSoon(repository, followed)
    }))
    watch.add(list)
    for (const folder of [gitDir, ...(await adminFoldersOf(gitDir))]) {
      for (const part of ['', 'logs', 'reftable']) watch.add(join(folder, part))
    }
  }
}
