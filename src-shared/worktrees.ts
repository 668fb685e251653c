export interface Worktree {
  path: string
  /** With `detached`, the branch that it was last seen on, if any. */
  branch?: string
  detached?: true
  /** The repository's own checkout. */
  main?: true
}

export interface RemovedWorktree extends Worktree {
  /** When it was removed with work in it, which `worktree restore` brings back. */
  savedAt?: string
  savedId?: string
}

export interface WorktreeList {
  project: string
  worktrees: Worktree[]
  /** Those that git confirms are gone. */
  gone: RemovedWorktree[]
  /** Why git could not be asked, in which case this is what it said last. */
  unknown?: string
}

export interface Changes {
  added: number
  removed: number
}

/** The checkout that a pane's folder is in. */
export interface PaneWorktree extends Worktree {
  gone?: true
  /** Lines not yet committed. They are counted only while a window shows them. */
  changes?: Changes
}

export interface Loss {
  kind: 'changed' | 'untracked' | 'ignored' | 'commit' | 'operation' | 'pane' | 'large'
  /** A path in the worktree, a commit's hash and subject, or a pane's name. */
  what: string
}

export interface Removal {
  branch?: string
  path: string
  /** What would be lost, or with `force`, what was saved; a `large` folder is not. */
  losses: Loss[]
  /** The ignored folders that are deleted and not saved. */
  discarded: string[]
  /** The folder that holds what was saved. */
  savedIn?: string
  savedId?: string
}

export const LOSS_LABELS: Record<Loss['kind'], string> = {
  changed: 'Changed',
  untracked: 'Untracked',
  ignored: 'Ignored',
  commit: 'Commit on no branch',
  operation: 'Unfinished',
  pane: 'Open pane',
  large: 'Large ignored folder',
}

/** What the launcher needs to know of a folder's repository. */
export interface WorktreeOptions {
  /** Latest commit first. */
  branches: string[]
  /** Those that have a worktree already. */
  checkedOut: string[]
  current?: string
  /** The repository's set-up command, and whether the user has agreed to this very text. */
  setup?: { command: string; trusted: boolean }
}

export const SETUP_FILE = '.worktreesetup'

export function branchLabel({ branch, detached }: Worktree): string {
  return detached ? (branch === undefined ? 'detached' : `detached from ${branch}`) : (branch ?? '')
}
