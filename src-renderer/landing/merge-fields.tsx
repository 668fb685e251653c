import { useState, type ReactElement } from 'react'
import { nameOfLoss, type Loss } from '../../src-shared/worktrees.ts'
import { useCall } from '../core/use-call.ts'
import { Problem } from '../ui/problem.tsx'
import { ItemList } from './parts.tsx'
import type { Task } from './use-task.ts'

/** The rest of what a removal would save is committed by then. */
const FATES: Partial<Record<Loss['kind'], string>> = { pane: 'Closes', ignored: 'Saves', large: 'Saves' }

interface MergeFields {
  isReady: boolean
  input: { keep: boolean; force: boolean }
  fields: ReactElement
}

/** Whether the worktree goes after the merge, and what goes with it. */
export function useMergeFields({ project, path, round }: Task, isWanted: boolean): MergeFields {
  const [keep, setKeep] = useState(false)
  const dryRun = isWanted && !keep ? { cwd: project, branch: path, dryRun: true } : undefined
  const { value: found, error } = useCall('worktreeRemove', dryRun, { round, keepsLast: true })
  const items = [
    ...(found?.losses ?? []).flatMap((loss) =>
      FATES[loss.kind] ? { name: nameOfLoss(loss), before: FATES[loss.kind] } : [],
    ),
    ...(found?.discarded ?? []).map((name) => ({ name, before: 'Deletes' })),
  ]
  const fields = (
    <>
      <label className="landing-check">
        <input type="checkbox" checked={!keep} onChange={() => setKeep(!keep)} />
        Remove the worktree and the branch afterwards
      </label>
      {!keep && <ItemList label="What goes with the worktree" items={items} />}
      {!keep && <Problem text={error} />}
    </>
  )
  // Nothing is closed or saved by force before the user has been shown it.
  return { isReady: keep || found !== undefined, input: { keep, force: !keep }, fields }
}
