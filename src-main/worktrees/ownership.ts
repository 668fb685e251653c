import { EventEmitter } from 'node:events'
import { CallsignError, toFailure } from '../../src-shared/errors.ts'
import { logError } from '../system/log.ts'
import { realPathOf, statIfThere, upwardsFrom } from '../system/paths.ts'
import type { WorktreeRecord } from './record.ts'
import type { Repositories } from './repositories.ts'
import { locate, mayBeRoot } from './repository.ts'
import type { WorktreeRecords } from './table.ts'

const EVERY_FOLDER = 'SELECT DISTINCT directory FROM conversations WHERE directory IS NOT NULL'
/** Asked after every rename. Left to choose, SQLite walks an index of all conversations. */
const UNFILED = `SELECT DISTINCT directory FROM conversations INDEXED BY unfiled
  WHERE directory IS NOT NULL AND repository IS NULL`

/** Works out which checkout each folder is in, and files conversations under its repository. It never moves one. */
export class Ownership extends EventEmitter<{ change: [] }> {
  readonly #records: WorktreeRecords
  readonly #repositories: Repositories
  /** The root of each folder's checkout, or null when it is in none. A folder that git could not place is absent. */
  readonly #roots = new Map<string, string | null>()
  readonly #asked = new Set<string>()
  /** The roots that git gave no answer for. It is not asked again for each folder under one. */
  readonly #silent = new Set<string>()
  readonly #waiting = new Set<string>()
  #working: Promise<void> | undefined

  constructor(records: WorktreeRecords, repositories: Repositories) {
    super()
    this.#records = records
    this.#repositories = repositories
    records.store.on('commit', (tables) => {
      // A worktree that has just been heard of can own a folder that was placed before, even one that has gone.
      if (tables.has('worktrees')) this.#placeAgain()
      if (tables.has('conversations')) this.#placeConversations(UNFILED)
    })
    this.#placeConversations(EVERY_FOLDER)
  }

  /** Undefined while there is nothing to do. */
  get working(): Promise<void> | undefined {
    return this.#working
  }

  /** What is known now. If nothing is, `change` follows when it has been found out. */
  worktreeOf(folder: string): WorktreeRecord | undefined {
    if (!this.#asked.has(folder)) this.place(folder)
    const root = this.#roots.get(folder)
    const { worktrees } = this.#records
    return root === null ? undefined : root === undefined ? worktrees.around(folder) : worktrees.at(root)
  }

  /** Asks now, and ahead of any backlog. */
  async find(folder: string): Promise<WorktreeRecord | undefined> {
    this.#asked.add(folder)
    await this.#placeNow(folder, true)
    return this.worktreeOf(folder)
  }

  #placeConversations(sql: string): void {
    for (const { directory } of this.#records.store.all<{ directory: string }>(sql)) {
      if (this.#roots.has(directory) || !this.#asked.has(directory)) this.place(directory)
    }
  }

  #placeAgain(): void {
    for (const folder of this.#asked) {
      const root = this.#roots.get(folder)
      const record = this.#records.worktrees.around(folder)
      if (root !== record?.path && (record !== undefined || root === undefined)) this.place(folder)
    }
  }

  /** Asks again, in the background. */
  place(folder: string): void {
    this.#asked.add(folder)
    this.#waiting.add(folder)
    if (!this.#repositories.signal.aborted) this.#working ??= this.#work()
  }

  async #work(): Promise<void> {
    // The commit that led here is still being announced.
    await Promise.resolve()
    for (const folder of this.#waiting) {
      this.#waiting.delete(folder)
      if (this.#repositories.signal.aborted) break
      await this.#placeNow(folder, false)
    }
    this.#working = undefined
    this.emit('change')
  }

  async #placeNow(folder: string, isUrgent: boolean): Promise<void> {
    const root = await this.#rootOf(folder, isUrgent).catch(() => undefined)
    if (root === undefined || this.#repositories.signal.aborted) return
    const { store, worktrees } = this.#records
    const project = (root !== null && worktrees.at(root)?.project) || folder
    const isNews = this.#roots.get(folder) !== root
    this.#roots.set(folder, root)
    try {
      // A folder that is not there may be on a disk that is not mounted, so it does not leave its repository.
      const keeps = root === null && !(await statIfThere(folder))
      const sql = `UPDATE conversations SET repository = ?
        WHERE directory = ? AND repository IS NOT ? AND (repository IS NULL OR NOT ?)`
      store.transact(() => store.run(sql, project, folder, project, Number(keeps)))
    } catch (error) {
      this.#roots.delete(folder)
      if (!(error instanceof CallsignError)) logError('filing conversations', error)
    }
    if (isNews) this.emit('change')
  }

  /** Looking for `.git` only says where to ask. It spares a process for every folder that is in no repository. */
  async #rootOf(folder: string, isUrgent: boolean): Promise<string | null | undefined> {
    const { worktrees } = this.#records
    for (const candidate of upwardsFrom(await realPathOf(folder))) {
      const known = worktrees.at(candidate)
      if (!(await mayBeRoot(candidate))) {
        if (known && (known.state === 'gone' || !(await statIfThere(candidate)) || known.role === 'linked'))
          return candidate
        continue
      }
      if (known?.state === 'present') return candidate
      if (this.#silent.has(candidate) && !isUrgent) return undefined
      try {
        const repository = await locate(candidate)
        await this.#repositories.refresh(repository)
        this.#silent.delete(candidate)
        return worktrees.at(repository.checkout ?? repository.project)?.path
      } catch (error) {
        if (toFailure(error).code === 'NOT_A_REPOSITORY') return null
        this.#silent.add(candidate)
        return undefined
      }
    }
    return null
  }
}
