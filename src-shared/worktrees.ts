import type { z } from 'zod'
import type { CHANGES } from './contract/changes.ts'
import type { pane, worktree } from './contract/schemas.ts'
import type { WORKTREES } from './contract/worktrees.ts'

export type Worktree = z.infer<typeof worktree>
export type WorktreeList = z.infer<typeof WORKTREES.worktreeList.output>
export type RemovedWorktree = WorktreeList['gone'][number]

/** The checkout that a pane's folder is in. */
export type PaneWorktree = NonNullable<z.infer<typeof pane>['worktree']>
export type Changes = NonNullable<PaneWorktree['changes']>
export type SinceBase = NonNullable<PaneWorktree['sinceBase']>

export type ChangedFile = z.infer<typeof CHANGES.changes.output>['files'][number]
export type ReviewComment = z.infer<typeof CHANGES.review.output>['comments'][number]

export type Removal = z.infer<typeof WORKTREES.worktreeRemove.output>
export type Loss = Removal['losses'][number]

export const LOSS_LABELS: Record<Loss['kind'], string> = {
  changed: 'Changed',
  untracked: 'Untracked',
  ignored: 'Ignored',
  commit: 'Commit on no branch',
  operation: 'Unfinished',
  pane: 'Open pane',
  large: 'Large ignored folder',
}

/** Without the id that a pane has there for a script's sake. */
export function nameOfLoss({ kind, what }: Loss): string {
  return kind === 'pane' ? what.replace(/ \(p-\w+\)$/, '') : what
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
