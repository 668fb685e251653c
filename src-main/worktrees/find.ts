import { CallsignError } from '../../src-shared/errors.ts'
import type { Environment } from '../system/environment.ts'
import { requireFolder } from '../system/files.ts'
import { matcherFor, originOf, type GitScope } from './origin.ts'
import type { Observed } from './reconcile.ts'
import type { WorktreeRecord } from './record.ts'
import type { Origin } from './repository.ts'
import type { WorktreeRecords } from './table.ts'

export type Matcher = (worktree: { path: string; branch?: string }) => boolean

export function lastBranchOf({ worktrees }: WorktreeRecords, { path, branch }: Observed): string | undefined {
  return branch ?? worktrees.at(path)?.branch
}

/** The one that has this branch now comes before one that had it, or that has this path. */
export function findWorktree(records: WorktreeRecords, observed: Observed[], name: string, isMeant: Matcher): Observed {
  const surest = observed.toSorted(
    (one, other) => Number(other.presence === 'present') - Number(one.presence === 'present'),
  )
  const found =
    surest.find(({ branch }) => branch === name) ??
    surest.find((other) => !other.isMain && isMeant({ ...other, branch: lastBranchOf(records, other) })) ??
    surest.find(isMeant)
  if (!found) throw new CallsignError('NOT_FOUND', `There is no worktree "${name}". See \`callsign worktree list\`.`)
  return found
}

/** For work on a checkout's files that does not need the repository's turn. */
export async function findCheckout(
  scope: GitScope,
  cwd: string,
  name: string,
  callerEnv?: Environment,
): Promise<{ origin: Origin; record: WorktreeRecord; observed: Observed[] }> {
  const origin = await originOf(scope, cwd, callerEnv)
  const observed = await scope.checkouts.repositories.refresh(origin)
  const { path } = findWorktree(scope.records, observed, name, await matcherFor(name, cwd))
  requireFolder(path, '')
  const record = scope.records.worktrees.at(path)
  if (record?.state !== 'present') throw new CallsignError('MISSING_FOLDER', `${path} is not a worktree now.`)
  return { origin, record, observed }
}
