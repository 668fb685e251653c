import { CallsignError } from '../../src-shared/errors.ts'
import type { Pane } from '../../src-shared/model.ts'
import { isWithin } from '../system/paths.ts'
import { lockHolder } from './locks.ts'
import type { Observed } from './reconcile.ts'
import type { WorktreeRecords } from './table.ts'

/** What even a forced removal refuses. `panes` are those that are open in it. */
export function refuseOutright(
  { worktrees }: WorktreeRecords,
  { path, isMain, locked, presence }: Observed,
  observed: Observed[],
  panes: Pane[],
): void {
  const refuse = (message: string): never => {
    throw new CallsignError('CANNOT_REMOVE', message)
  }
  if (isMain) refuse(`${path} is the repository's main checkout, which Callsign never removes.`)
  const holder = lockHolder(locked)
  // The lock of an agent in one of its panes ends with that pane.
  if (holder !== undefined && !panes.some(({ pid }) => pid === holder))
    refuse(`${path} is locked by Claude Code, which still runs as process ${holder}. End that first.`)
  if (locked !== undefined && holder === undefined)
    refuse(`${path} is locked${locked && ` (${locked})`}. \`git worktree unlock\` unlocks it.`)
  if (presence === 'unknown')
    refuse(
      `${path} cannot be found, and its disk may not be mounted. If it is gone for good, run \`git worktree prune\`.`,
    )
  const inner = [...observed.filter((other) => other.presence !== 'gone'), ...worktrees.inside(path)].find(
    (other) => other.path !== path && isWithin(other.path, path),
  )
  if (inner)
    throw new CallsignError('WOULD_LOSE_WORK', `${path} holds another worktree, ${inner.path}. Remove that one first.`)
}
