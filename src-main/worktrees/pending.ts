import type { WorktreeRecord } from './record.ts'
import type { Repository } from './repository.ts'

/* A change of several steps is saved before its first. If the core dies, the next one finishes it or takes it back. */

interface Change extends Repository {
  /** The worktree's. It has one change under way at most. */
  path: string
}

export interface Creation extends Change, Pick<WorktreeRecord, 'branch' | 'source' | 'setup' | 'dropped' | 'task'> {
  /** The first kind that there was, and so stored without one. */
  kind?: undefined
  /** Where the branch starts, if this create makes it. */
  newBranchAt?: string
  /** The folder above, if this create makes it. */
  newParent?: string
}

export interface Retirement extends Change {
  kind: 'remove'
  savedId: string
  /** Set just before the folder is moved aside. */
  verdict?: {
    admin: string
    hasFiles: boolean
    hasLosses: boolean
    /** What may be deleted besides the files that git can write again, unless it has changed since `judgedAt`. */
    needless: string[]
    judgedAt: number
    dropped: WorktreeRecord['dropped']
  }
}

export interface Restoration extends Change {
  kind: 'restore'
  savedId: string
  /** Nothing is at `path` now, so whatever is there later is the saved folder. */
  isMoving?: true
}

export interface Discarding extends Change {
  kind: 'discard'
  savedId: string
  filesAt?: string
}

export type Pending = Creation | Retirement | Restoration | Discarding

/** Git lists such a worktree like any other, though its files are not all there. */
export function isHalfMade({ kind }: Pending): boolean {
  return kind === undefined || kind === 'restore'
}
