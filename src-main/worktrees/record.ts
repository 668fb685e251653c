import type { PullRequest } from '../../src-shared/contract/pull-request.ts'
import type { Repository } from './repository.ts'

/** A worktree's branch as it was merged, which is what it takes to undo that. */
export interface Landed {
  base: string
  branch: string
  tip: string
  /** The base's commit before the merge, and after it. */
  before: string
  after: string
  /** The worktree and the branch have yet to be removed. */
  clearing?: 'plain' | 'force'
}

/** What stays with a worktree through its removal and its return. */
export interface Task {
  /** A branch, local or remote, or else a tag or a commit. */
  base?: string
  /** The commit that its branch was made at. */
  beganAt?: string
  /** When it was made. Conversations in its folder from before then were another task's. */
  createdAt?: number
  port?: number
  /** The same for the worktrees that one `compare` made. */
  comparison?: string
  /** What its comments and viewed marks are filed under. */
  reviewId?: string
  landed?: Landed
  /** As `gh` last told of it. */
  pullRequest?: PullRequest
}

export interface WorktreeRecord extends Repository {
  path: string
  role: 'main' | 'bare' | 'linked'
  /** The last that it was seen on. */
  branch?: string
  detached: boolean
  /** The branch that a bare repository's HEAD names. It is checked out nowhere for that. */
  defaultBranch?: string
  state: 'present' | 'gone'
  /** Its folder has been seen, so `device` is known. */
  isSeen?: boolean
  /** Its disk, when that is not the repository's and so can be unmounted by itself. */
  device?: number
  /** The ignored files that Callsign copied into it, with their ctime then. One that has not changed is not work. */
  copied?: Record<string, number>
  /** The ignored files that its removal deleted as mere copies, and the links with their targets. They come back with it. */
  dropped?: Record<string, string | null>
  /** The checkout that it was made from. */
  source?: string
  /** The set-up command that the user gave in place of the repository's. */
  setup?: string
  /** It has been made, and no pane has been given its set-up yet. */
  awaitsSetup?: true
  task?: Task
  /** It has gone, and is no longer listed. The record stays, since its conversations still belong to the repository. */
  isForgotten?: true
}
