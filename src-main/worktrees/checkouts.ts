import { EventEmitter } from 'node:events'
import type { PaneWorktree } from '../../src-shared/worktrees.ts'
import { baseOf } from './base.ts'
import { ChangeCounts } from './change-counts.ts'
import { openComparisonOf } from './comparison.ts'
import { Ownership } from './ownership.ts'
import { Repositories } from './repositories.ts'
import { Reviews, type ReviewRecords } from './review/reviews.ts'
import { describeWorktree, type WorktreeTable } from './table.ts'

/** All that the core knows of git while it runs. */
export class Checkouts extends EventEmitter<{ change: [] }> {
  readonly repositories: Repositories
  readonly ownership: Ownership
  readonly counts: ChangeCounts
  readonly reviews: Reviews
  readonly #worktrees: WorktreeTable

  constructor(records: ReviewRecords) {
    super()
    this.#worktrees = records.worktrees
    this.repositories = new Repositories(records)
    this.ownership = new Ownership(records, this.repositories)
    this.counts = new ChangeCounts(records)
    this.reviews = new Reviews(records, this.counts)
    this.repositories.on('activity', (gitDir) => this.counts.recountRepository(gitDir))
    this.ownership.on('change', () => this.emit('change'))
    this.counts.on('change', () => this.emit('change'))
    void this.repositories.start()
  }

  /** For a pane's folder. Its repository is followed from then on, so that a change of branch shows. */
  describe(folder: string): { project: string; worktree?: PaneWorktree } {
    const record = this.ownership.worktreeOf(folder)
    if (!record) return { project: folder }
    void this.repositories.follow(record)
    const gone = record.state === 'gone' || undefined
    const base = record.role === 'linked' ? baseOf(this.#worktrees, record) : undefined
    const task = { base, comparison: openComparisonOf(this.#worktrees, record), pullRequest: record.task?.pullRequest }
    const worktree = { ...describeWorktree(record), ...task, gone, ...this.counts.of(record.path) }
    return { project: record.project, worktree: record.role === 'bare' ? undefined : worktree }
  }

  /** A program in this folder has just finished something, which may have been a `git init` or an edit deep down. */
  noteRest(folder: string): void {
    const record = this.ownership.worktreeOf(folder)
    if (record) this.counts.recount(record.path)
    else this.ownership.place(folder)
  }

  async close(): Promise<void> {
    this.counts.close()
    await Promise.all([this.repositories.close(), this.ownership.working])
  }
}
