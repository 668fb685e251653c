import type { Landed, WorktreeRecord } from './record.ts'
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

/** Its `path` is the checkout's `.git`, since a commit is made out of turn, beside any other change. */
export interface Committing extends Change {
  kind: 'commit'
  checkout: string
  /** As they were before it. */
  head?: string
  staged: string
  /** The tree that it stages. */
  all: string
}

/** The step of a finish that moves the base. Its `path` is the repository's git folder. */
export interface BaseMove extends Change {
  kind: 'move'
  worktree: string
  /** Where the base is checked out. */
  checkout?: string
  landed: Landed
  isUndo?: true
}

export type Pending = Creation | Retirement | Restoration | Discarding | Committing | BaseMove

/** Git lists such a worktree like any other, though its files are not all there. */
export function isHalfMade({ kind }: Pending): boolean {
  return kind === undefined || kind === 'restore'
}
