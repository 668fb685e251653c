import { GitMerge } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { markOf } from '../../src-shared/attention.ts'
import { isAgentKind } from '../../src-shared/kinds.ts'
import type { Pane } from '../../src-shared/model.ts'
import { withTilde } from '../../src-shared/paths.ts'
import { describeTaskCost, formatTaskCost } from '../../src-shared/usage.ts'
import { useHomeDirectory } from '../core/handle.ts'
import { KindIcon } from '../ui/kind-icon.tsx'
import { StateMark } from '../ui/state-mark.tsx'
import { BranchMark } from '../worktrees/branch-mark.tsx'
import { PullRequestLink } from './pull-request-mark.tsx'
import { hasWork, type ListedTask } from './use-task-list.ts'

export interface Row {
  key: string
  task: ListedTask
  panes?: Pane[]
  /** In place of its agents or its path. */
  note?: string
  /** By title. The last is the one that the keyboard comes to first. */
  actions: Record<string, () => void>
}

/** Tab stops only in the current row, so that thirty tasks do not stand between the list and what follows it. */
export function TaskRow({ row, isCurrent }: { row: Row; isCurrent: boolean }): ReactElement {
  const homeDirectory = useHomeDirectory()
  const { key, task, panes = [], note, actions } = row
  const { path, branch, merged, pullRequest, cost } = task
  const tabIndex = isCurrent ? 0 : -1
  const agents = panes.filter(({ kind }) => isAgentKind(kind))
  const detail = (): ReactNode => {
    if (note !== undefined) return <bdi className="task-note">{note}</bdi>
    if (agents.length === 0)
      return (
        <span className="path">
          <bdi>{withTilde(path, homeDirectory)}</bdi>
        </span>
      )
    return agents.map((pane) => (
      <span key={pane.id} className="task-agent">
        <KindIcon kind={pane.kind} size={12} />
        <bdi className="title">{pane.title}</bdi>
        <StateMark state={markOf(pane)} labelled />
      </span>
    ))
  }

  return (
    <li className="task" aria-label={branch ?? path} data-key={key}>
      <div className="task-about">
        <div className="task-head">
          <BranchMark worktree={task} />
          {merged && (
            <span className="task-merged" title={`Its commits are in ${task.base}`}>
              <GitMerge size={12} aria-hidden />
              {hasWork(task) ? 'Merged, then changed' : 'Merged'}
            </span>
          )}
          {pullRequest && <PullRequestLink pullRequest={pullRequest} labelled={!merged} tabIndex={tabIndex} />}
          {cost?.usd !== undefined && (
            <span className="task-cost" title={describeTaskCost(cost)}>
              {formatTaskCost(cost)}
            </span>
          )}
        </div>
        <p className="task-detail" title={path}>
          {detail()}
        </p>
      </div>
      {/* Keyed by place, so that the keyboard stays on a button whose words change. */}
      {Object.entries(actions).map(([title, run], place) => (
        <button
          key={place}
          type="button"
          className={title === 'Delete' ? 'button button-danger' : 'button'}
          tabIndex={tabIndex}
          onClick={run}
        >
          {title}
        </button>
      ))}
    </li>
  )
}
