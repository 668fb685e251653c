import { useState, type ReactElement } from 'react'
import { countOf } from '../../src-shared/count-of.ts'
import { messageOf } from '../../src-shared/errors.ts'
import { useCore } from '../core/handle.ts'
import { ignoreRestOfDoubleClick } from '../ui/double-click.ts'
import { Prose } from '../ui/prose.tsx'
import { useWindow } from '../window/state.ts'
import { unfinish, type Finished } from './finishing.ts'
import { useAttempt } from '../ui/use-attempt.ts'
import { hasWork, type ListedTask } from './use-task-list.ts'
import { panesIn, usePanes, workingAmong } from './use-task.ts'

interface Report {
  text: string
  /** One for each task that was left as it was. */
  left: string[]
  cleared?: Finished[]
}

/** One after another, since git does one thing at a time to a repository. One that fails does not stop the rest. */
async function each<T extends { branch?: string; path: string }>(
  tasks: T[],
  work: (task: T) => Promise<string | undefined>,
): Promise<string[]> {
  const left: string[] = []
  for (const task of tasks) {
    const why = await work(task).catch(messageOf)
    if (why !== undefined) left.push(`\`${task.branch ?? task.path}\`: ${why}`)
  }
  return left
}

export function ClearMerged({ project, tasks }: { project: string; tasks: ListedTask[] }): ReactElement {
  const core = useCore()
  const panes = usePanes()
  const attempt = useAttempt()
  const [report, setReport] = useState<Report>()
  const [hasAsked, setAsked] = useState(false)
  const merged = tasks.filter((task) => task.merged)
  const isWorking = ({ path }: ListedTask): boolean => workingAmong(panesIn(panes, path)).length > 0
  const hasQueue = ({ path }: ListedTask): boolean => panesIn(panes, path).some(({ queued }) => queued)
  const closing = merged
    .filter((task) => !isWorking(task) && !hasQueue(task) && !hasWork(task))
    .flatMap(({ path }) => panesIn(panes, path))
  const isAsking = hasAsked && closing.length > 0

  const carryOut = (work: () => Promise<Report>): void =>
    attempt.run(async (isStillOpen) => {
      const done = await work()
      const action = done.cleared?.length ? { title: 'Undo', run: () => undo(done.cleared ?? []) } : undefined
      if (isStillOpen()) setReport(done)
      else useWindow.setState({ notice: { text: [done.text, ...done.left].join(' '), action } })
    })
  const undo = (cleared: Finished[]): void =>
    carryOut(async () => {
      let count = 0
      const left = await each(cleared.toReversed(), async (finished) => {
        const { note } = await unfinish(core, project, finished)
        count++
        return note
      })
      return { text: `Brought back ${countOf(count, 'task')}.`, left }
    })
  const clear = (): void => {
    if (merged.length === 0 || attempt.isBusy) return
    ignoreRestOfDoubleClick()
    if (closing.length > 0 && !isAsking) return setAsked(true)
    setAsked(false)
    carryOut(async () => {
      const cleared: Finished[] = []
      const left = await each(merged, async (task) => {
        if (isWorking(task)) return 'An agent is at work there.'
        if (hasQueue(task)) return 'An agent there has queued prompts.'
        if (hasWork(task)) return 'It has work that is not committed.'
        const finished = await core.call('worktreeFinish', {
          cwd: project,
          branch: task.path,
          ifMerged: true,
          force: true,
        })
        if (finished.removed) cleared.push(finished)
        return finished.warning
      })
      const kept = merged.length - cleared.length
      return {
        text: `Cleared ${countOf(cleared.length, 'merged task')}${kept > 0 ? `, and left ${kept}` : ''}.`,
        left,
        cleared,
      }
    })
  }

  const question = `This closes ${countOf(closing.length, 'pane')}: ${closing.map(({ title }) => title).join(', ')}.`
  const cleared = report?.cleared ?? []
  return (
    <>
      <div className="task-report" role="status" tabIndex={isAsking || report?.left.length ? 0 : undefined}>
        {(isAsking ? [question] : report ? [report.text, ...report.left] : []).map((line) => (
          <p key={line}>
            <Prose text={line} />
          </p>
        ))}
      </div>
      {(isAsking || cleared.length > 0) && (
        <button
          type="button"
          className="button"
          aria-disabled={attempt.isBusy}
          onClick={() => (isAsking ? setAsked(false) : undo(cleared))}
        >
          {isAsking ? 'Cancel' : 'Undo Clear'}
        </button>
      )}
      <button
        type="button"
        className={isAsking ? 'button button-danger' : 'button'}
        title="Remove the worktrees and branches whose work is all in their base"
        aria-disabled={merged.length === 0 || attempt.isBusy}
        onClick={clear}
      >
        {attempt.isBusy
          ? 'Working…'
          : isAsking
            ? 'Close and Clear'
            : `Clear Merged${merged.length > 0 ? ` (${merged.length})` : ''}`}
      </button>
    </>
  )
}
