import { newId } from '../system/ids.ts'
import { nameOfBase } from './base.ts'
import { startOf } from './branches.ts'
import { openWorktree } from './create.ts'
import { requireNewBranches, takeBack } from './new-branches.ts'
import type { Observed } from './reconcile.ts'
import type { WorktreeRecord } from './record.ts'
import type { Origin } from './repository.ts'
import type { WorktreeRecords, WorktreeTable } from './table.ts'

/** The other worktrees of its comparison that are still there. */
export function rivalsOf(worktrees: WorktreeTable, { gitDir, path, task }: WorktreeRecord): WorktreeRecord[] {
  if (task?.comparison === undefined) return []
  return worktrees
    .of(gitDir)
    .filter((other) => other.task?.comparison === task.comparison && other.path !== path && other.state === 'present')
}

/** A comparison is over once one worktree is left. */
export function openComparisonOf(worktrees: WorktreeTable, record: WorktreeRecord): string | undefined {
  return rivalsOf(worktrees, record).length > 0 ? record.task?.comparison : undefined
}

/** Makes a new branch and worktree for each name, all at one commit, or else none. Call it in the repository's turn. */
export async function openSiblings(
  records: WorktreeRecords,
  origin: Origin,
  observed: Observed[],
  { branches, base = 'HEAD', setup }: { branches: string[]; base?: string; setup?: string },
): Promise<{ path: string; warning?: string }[]> {
  const here = origin.checkout ?? origin.gitDir
  await requireNewBranches(origin, branches, 'each agent')
  // The base may move while they are made.
  const { commit } = await startOf(here, '', base)
  const task = { base: await nameOfBase(here, base), comparison: newId('c') }
  const made: { path: string; warning?: string }[] = []
  try {
    for (const branch of branches) {
      const sibling = await openWorktree(records, origin, observed, { branch, base: commit, setup })
      made.push(sibling)
      records.store.transact(() => records.worktrees.amendTask(sibling.path, task))
    }
  } catch (error) {
    const paths = made.map(({ path }) => path)
    await takeBack(records, origin, paths).catch(() => undefined)
    throw error
  }
  return made
}
