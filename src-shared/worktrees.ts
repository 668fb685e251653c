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
  /** With nothing saved: why it cannot be made again in its folder. */
  obstacle?: string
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
  /** There are too many new files to count, or one is too large. */
  atLeast?: true
  /** There are too many folders to watch, so some changes are counted only when a pane next rests. */
  mayLag?: true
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
  /** What would be lost, or with `force`, what was saved. */
  losses: Loss[]
  /** The ignored folders that are deleted and not saved. */
  discarded: string[]
  /** The folder that holds what was saved. */
  savedIn?: string
  savedId?: string
  /** From a dry run. Given as `agreed`, it makes the removal refuse if any of this has changed. */
  listing?: string
  /** The panes that were closed for it. */
  closedPaneIds?: string[]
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
  /** Each with its remote's name before it. */
  remote: string[]
  /** The checkout that a worktree is made from, and its branch. */
  source?: string
  current?: string
  /** The repository's set-up command, and whether the user has agreed to this very text. */
  setup?: { command: string; trusted: boolean }
}

export const SETUP_FILE = '.worktreesetup'

export function branchLabel({ branch, detached }: Worktree): string {
  return detached ? (branch === undefined ? 'detached' : `detached from ${branch}`) : (branch ?? '')
}

/** Those of the remote branches, such as `origin/feat`, that a new branch of this name would start from. */
export function remotesNamed(remote: string[], branch: string): string[] {
  return remote.filter((name) => name.slice(name.indexOf('/') + 1) === branch)
}

export interface Warnings {
  warning?: string
  setupSkipped?: string
}

/** What went otherwise than planned in the worktree of a pane that did open. */
export function warningsOf({ warning, setupSkipped }: Warnings): string | undefined {
  const skipped = setupSkipped && `The repository's ${SETUP_FILE} was not run, since you have not agreed to it.`
  return [warning, skipped].filter(Boolean).join(' ') || undefined
}
