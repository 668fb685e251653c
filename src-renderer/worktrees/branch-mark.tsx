import { GitBranch } from 'lucide-react'
import type { MouseEvent, ReactElement } from 'react'
import { countOf } from '../../src-shared/count-of.ts'
import type { Pane } from '../../src-shared/model.ts'
import { branchLabel, type PaneWorktree } from '../../src-shared/worktrees.ts'
import { showChangesOf } from '../actions/changes.ts'
import { useCore } from '../core/handle.ts'
import { ignoreRestOfDoubleClick } from '../ui/double-click.ts'
import { showError } from '../window/state.ts'
import './worktrees.css'

const COUNT = new Intl.NumberFormat('en', { notation: 'compact' })

interface Counts {
  commits: number
  added: number
  removed: number
  atLeast?: boolean
  mayLag?: boolean
}

/** Since the base where there is one, else since the last commit. Undefined when there is nothing to count. */
function countsOf({ changes, sinceBase, gone }: PaneWorktree): Counts | undefined {
  const counts = { commits: 0, added: 0, removed: 0, ...changes, ...sinceBase }
  return !gone && (counts.commits + counts.added + counts.removed > 0 || counts.atLeast) ? counts : undefined
}

function describeCounts(worktree: PaneWorktree): string | undefined {
  const counts = countsOf(worktree)
  if (!counts) return undefined
  const { commits, added, removed, atLeast } = counts
  const since = worktree.sinceBase ? `it left ${worktree.base ?? 'its base'}` : 'the last commit'
  const lines = `${atLeast ? 'at least ' : ''}${countOf(added, 'line')} added and ${removed} removed since ${since}`
  return commits > 0 ? `${countOf(commits, 'commit')}, ${lines}` : lines
}

export function describeBranch(worktree: PaneWorktree): string {
  const state = worktree.gone ? 'its worktree has gone' : describeCounts(worktree)
  const lag = worktree.changes?.mayLag && 'too many folders to follow every change'
  return [branchLabel(worktree), state, lag].filter(Boolean).join(', ')
}

/** With `onOpen`, the counts are a button. */
export function BranchMark({ worktree, onOpen }: { worktree: PaneWorktree; onOpen?: () => void }): ReactElement {
  const counts = countsOf(worktree)
  const open = (event: MouseEvent): void => {
    event.stopPropagation()
    ignoreRestOfDoubleClick()
    onOpen?.()
  }
  return (
    <span className="branch" title={describeBranch(worktree)} data-gone={worktree.gone}>
      <GitBranch size={12} aria-hidden />
      <bdi className="title">{branchLabel(worktree)}</bdi>
      {worktree.gone && <span>gone</span>}
      {counts &&
        (onOpen ? (
          <button
            type="button"
            className="branch-count"
            // The keyboard has the command.
            tabIndex={-1}
            title={`Show Changes: ${describeCounts(worktree)}`}
            onMouseDown={(event) => event.preventDefault()}
            onClick={open}
          >
            <Count {...counts} />
          </button>
        ) : (
          <span className="branch-count">
            <Count {...counts} />
          </span>
        ))}
    </span>
  )
}

/** A pane's branch, whose counts open its changes. */
export function PaneBranch({ pane }: { pane: Pane }): ReactElement | undefined {
  const core = useCore()
  const open = (): void => void showChangesOf(core, pane).catch(showError)
  return pane.worktree && <BranchMark worktree={pane.worktree} onOpen={pane.shows ? undefined : open} />
}

function Count({ commits, added, removed, atLeast, mayLag }: Counts): ReactElement {
  const hasLines = added + removed > 0 || atLeast
  return (
    <>
      {commits > 0 && (
        <span className={hasLines ? 'branch-commits' : undefined}>
          {countOf(commits, 'commit')}
          {hasLines && ', '}
        </span>
      )}
      {hasLines && (atLeast ?? mayLag) && <span>{atLeast ? '≥' : '≈'}</span>}
      {atLeast && added === 0 && <span className="lines-added">+0</span>}
      <LineCounts added={added} removed={removed} />
    </>
  )
}

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactElement {
  return (
    <>
      {added > 0 && <span className="lines-added">+{COUNT.format(added)}</span>}
      {removed > 0 && <span className="lines-removed">−{COUNT.format(removed)}</span>}
    </>
  )
}
