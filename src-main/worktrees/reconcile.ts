import { stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { statIfThere } from '../system/paths.ts'
import { isAbandoned } from './locks.ts'
import { isHalfMade } from './pending.ts'
import { CONTAINER_SUFFIX, isVacant } from './placement.ts'
import type { WorktreeRecord } from './record.ts'
import { registrationsOf, type Registration, type Repository } from './repository.ts'
import type { WorktreeRecords } from './table.ts'

export interface Observed extends Registration {
  /** `unknown` when git does not find its folder, and the disk that held it may not be mounted. */
  presence: 'present' | 'gone' | 'unknown'
  device?: number
}

async function deviceOf(path: string): Promise<number | undefined> {
  return (await stat(path).catch(() => undefined))?.dev
}

/** A folder was deleted if the one above it is there, on the disk where it was. An empty mount point is on another. */
async function isDeleted(path: string, before: WorktreeRecord | undefined): Promise<boolean> {
  const parent = dirname(path)
  // With no earlier sight of it, an empty folder may as well be a mount point.
  if (!before?.isSeen && !parent.endsWith(CONTAINER_SUFFIX) && (await isVacant(parent))) return false
  const device =
    (await deviceOf(parent)) ?? (parent.endsWith(CONTAINER_SUFFIX) ? await deviceOf(dirname(parent)) : undefined)
  return device !== undefined && (before?.device === undefined || before.device === device)
}

/** Git does not look for the folder of a locked worktree. */
async function withoutAbandonedLock(found: Registration): Promise<Registration> {
  if (!(await isAbandoned(found.locked))) return found
  return { ...found, locked: undefined, isPrunable: !(await statIfThere(join(found.path, '.git'))) }
}

async function observe(found: Registration, before: WorktreeRecord | undefined, home?: number): Promise<Observed> {
  const device = await deviceOf(found.path)
  if (found.isPrunable) return { ...found, presence: (await isDeleted(found.path, before)) ? 'gone' : 'unknown' }
  return {
    ...found,
    presence: device === undefined ? 'unknown' : 'present',
    device: device === home ? undefined : device,
  }
}

function recordOf(repository: Repository, found: Observed, before: WorktreeRecord | undefined): WorktreeRecord {
  const { path, presence, isBare, isMain } = found
  const kept = before?.gitDir === repository.gitDir ? before : undefined
  if (kept && presence === 'unknown') return kept
  const isSame = kept?.state === 'present' || presence === 'gone'
  return {
    ...(isSame && kept),
    ...repository,
    path,
    role: isBare ? 'bare' : isMain ? 'main' : 'linked',
    branch: found.branch ?? kept?.branch,
    detached: found.branch === undefined && !isBare,
    defaultBranch: found.defaultBranch,
    state: presence === 'gone' ? 'gone' : 'present',
    device: presence === 'present' ? found.device : kept?.device,
    isSeen: presence === 'present' || kept?.isSeen,
    task: isSame || found.branch === kept?.branch ? kept?.task : undefined,
    copied: kept?.state === 'present' ? kept.copied : undefined,
  }
}

/** Asks git for a repository's worktrees, and saves the answer. With no answer it throws, and nothing changes. */
export async function reconcile({ store, worktrees }: WorktreeRecords, repository: Repository): Promise<Observed[]> {
  const home = await deviceOf(repository.gitDir)
  const registered = await Promise.all((await registrationsOf(repository)).map(withoutAbandonedLock))
  const observed = await Promise.all(registered.map((found) => observe(found, worktrees.at(found.path), home)))
  store.transact(() => {
    const unfinished = new Set(
      worktrees
        .pending()
        .filter(isHalfMade)
        .map(({ path }) => path),
    )
    for (const found of observed.filter(({ path }) => !unfinished.has(path))) {
      worktrees.save(recordOf(repository, found, worktrees.at(found.path)))
    }
    for (const record of worktrees.of(repository.gitDir)) {
      if (observed.some(({ path }) => path === record.path)) continue
      if (record.role === 'linked') worktrees.save({ ...record, ...repository, state: 'gone' })
      else worktrees.delete(record.path)
    }
  })
  return observed
}
