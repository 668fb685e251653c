import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import { baseOf, nameOfBase } from './base.ts'
import { startOf } from './branches.ts'
import { openWorktree } from './create.ts'
import { git, LIMIT_MS } from './git.ts'
import { treeOf, treesOf } from './landing/snapshot.ts'
import { requireNewBranches, takeBack } from './new-branches.ts'
import type { Observed } from './reconcile.ts'
import type { Origin } from './repository.ts'
import type { WorktreeRecords } from './table.ts'

/* A new worktree that starts from where a checkout's work is: its commit, and what it has not committed. */

export interface Copy {
  path: string
  warning?: string
  /** Removes it and its branch, unless something has been written there since. Call it in the repository's turn. */
  takeBack(): Promise<void>
}

async function uncommittedIn(checkout: string): ReturnType<typeof treesOf> {
  if ((await git(checkout, ['ls-files', '--unmerged'])) !== '') {
    const message = `${checkout} has files with conflicts, which cannot be copied to a new worktree. Resolve them first.`
    throw new CallsignError('MERGE_CONFLICT', message)
  }
  return treesOf(checkout)
}

/** The checkout's own files and index are only read. Call it in the repository's turn. */
export async function openCopy(
  records: WorktreeRecords,
  origin: Origin,
  observed: Observed[],
  { branch, setup }: { branch: string; setup?: string },
): Promise<Copy> {
  const { store, worktrees } = records
  const { checkout, callerEnv } = origin
  if (checkout === undefined) throw new CallsignError('NOT_A_REPOSITORY', `${origin.gitDir} has no files to copy.`)
  await requireNewBranches(origin, [branch], 'a fork')
  const { commit } = await startOf(checkout, branch, 'HEAD')
  const [committed, { staged, all }] = await Promise.all([treeOf(checkout, commit), uncommittedIn(checkout)])
  const source = worktrees.at(checkout)
  const base = await nameOfBase(checkout, source ? baseOf(worktrees, source) : 'HEAD')

  const { path, warning } = await openWorktree(records, origin, observed, { branch, base: commit, setup })
  // A base that has been deleted is still the one that the two share.
  store.transact(() => worktrees.amendTask(path, { base: base ?? source?.task?.base }))
  const readTree = (...args: string[]): Promise<string> =>
    git(path, ['read-tree', ...args], { callerEnv, limitMs: LIMIT_MS.work })
  const isClean = staged === committed && all === committed
  const copy: Copy = {
    path,
    warning,
    async takeBack() {
      if (!isClean && (await treesOf(path)).all === all) {
        await readTree('--reset', all)
        await readTree('--reset', '-u', commit)
      }
      await takeBack(records, origin, [path])
    },
  }
  if (isClean) return copy
  try {
    await readTree('--reset', '-u', all)
    await readTree('--reset', staged)
  } catch (error) {
    await copy.takeBack().catch(() => undefined)
    throw new CallsignError('GIT_FAILED', `The uncommitted changes could not be copied. ${messageOf(error)}`)
  }
  return copy
}
