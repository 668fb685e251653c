import { GitBranch } from 'lucide-react'
import type { ReactElement } from 'react'
import { branchLabel, type Changes, type PaneWorktree } from '../../src-shared/worktrees.ts'
import './worktrees.css'

const COUNT = new Intl.NumberFormat('en', { notation: 'compact' })

export function describeBranch(worktree: PaneWorktree): string {
  const { added = 0, removed = 0, atLeast, mayLag } = worktree.changes ?? {}
  const state = worktree.gone
    ? 'its worktree has gone'
    : (added + removed > 0 || atLeast) &&
      `${atLeast ? 'at least ' : ''}${added} lines added and ${removed} removed since the last commit`
  return [branchLabel(worktree), state, mayLag && 'too many folders to follow every change'].filter(Boolean).join(', ')
}

export function BranchMark({ worktree }: { worktree: PaneWorktree }): ReactElement {
  return (
    <span className="branch" title={describeBranch(worktree)} data-gone={worktree.gone}>
      <GitBranch size={12} aria-hidden />
      <bdi className="title">{branchLabel(worktree)}</bdi>
      {worktree.gone ? <span>gone</span> : worktree.changes && <Count changes={worktree.changes} />}
    </span>
  )
}

function Count({ changes: { added, removed, atLeast, mayLag } }: { changes: Changes }): ReactElement {
  return (
    <>
      {(atLeast ?? (mayLag && added + removed > 0)) && <span>{atLeast ? '≥' : '≈'}</span>}
      {(added > 0 || atLeast) && <span className="lines-added">+{COUNT.format(added)}</span>}
      {removed > 0 && <span className="lines-removed">−{COUNT.format(removed)}</span>}
    </>
  )
}
