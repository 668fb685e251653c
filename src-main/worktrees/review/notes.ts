import { randomUUID } from 'node:crypto'
import type { ReviewComment } from '../../../src-shared/worktrees.ts'
import type { Store } from '../../store/store.ts'
import type { WorktreeTable } from '../table.ts'

export const NOTE_TABLES = ['review_comments', 'viewed_files']

/**
 * The comments and the viewed marks of each checkout. They are filed under an id in its task, so they come back with a
 * worktree that is restored, and a new task in the same folder has none.
 */
export class ReviewNotes {
  readonly #store: Store
  readonly #worktrees: WorktreeTable

  constructor(store: Store, worktrees: WorktreeTable) {
    this.#store = store
    this.#worktrees = worktrees
  }

  /** Oldest first. */
  comments(root: string): ReviewComment[] {
    const sql = 'SELECT comment FROM review_comments WHERE review = ? ORDER BY rowid'
    const rows = this.#store.all<{ comment: string }>(sql, this.#idOf(root))
    return rows.map(({ comment }) => JSON.parse(comment) as ReviewComment)
  }

  saveComment(root: string, comment: ReviewComment): void {
    this.#store.run(
      `INSERT INTO review_comments (review, id, comment) VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET comment = excluded.comment WHERE comment != excluded.comment`,
      this.#ensureId(root),
      comment.id,
      JSON.stringify(comment),
    )
  }

  deleteComment(root: string, id: string): void {
    this.#store.run('DELETE FROM review_comments WHERE review = ? AND id = ?', this.#idOf(root), id)
  }

  /** The version of each file that was marked. */
  viewed(root: string, uncommitted: boolean): Map<string, string> {
    const sql = 'SELECT path, version FROM viewed_files WHERE review = ? AND uncommitted = ?'
    const rows = this.#store.all<{ path: string; version: string }>(sql, this.#idOf(root), Number(uncommitted))
    return new Map(rows.map(({ path, version }) => [path, version]))
  }

  setViewed(root: string, uncommitted: boolean, path: string, version: string | undefined): void {
    if (version === undefined) {
      const sql = 'DELETE FROM viewed_files WHERE review = ? AND uncommitted = ? AND path = ?'
      return this.#store.run(sql, this.#idOf(root), Number(uncommitted), path)
    }
    this.#store.run(
      `INSERT INTO viewed_files (review, uncommitted, path, version) VALUES (?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET version = excluded.version WHERE version != excluded.version`,
      this.#ensureId(root),
      Number(uncommitted),
      path,
      version,
    )
  }

  #idOf(root: string): string | null {
    return this.#worktrees.at(root)?.task?.reviewId ?? null
  }

  #ensureId(root: string): string {
    const known = this.#idOf(root)
    if (known !== null) return known
    const reviewId = randomUUID()
    this.#worktrees.amendTask(root, { reviewId })
    return reviewId
  }
}
