import { messageOf, toFailure } from '../../src-shared/errors.ts'
import type { RemovedWorktree } from '../../src-shared/worktrees.ts'
import { expandPath } from '../system/files.ts'
import { realPathOf } from '../system/paths.ts'
import { commitOf } from '../worktrees/git.ts'
import { originOf, type GitScope } from '../worktrees/origin.ts'
import type { WorktreeRecord } from '../worktrees/record.ts'
import type { Repository } from '../worktrees/repository.ts'
import { planRecreation } from '../worktrees/restore.ts'
import { savedIn } from '../worktrees/saved.ts'
import { describeWorktree } from '../worktrees/table.ts'
import { costOfTask } from '../worktrees/task-cost.ts'
import type { Operation } from './operation.ts'

export const worktreeList: Operation<'worktreeList', keyof GitScope> = async (context, { cwd }) => {
  const { repository, unknown } = await askGit(context, cwd)
  const records = context.records.worktrees.of(repository.gitDir).filter(({ role }) => role !== 'bare')
  const saved = (await savedIn(repository.gitDir).catch(() => [])).map(
    ({ branch, path, savedAt, id }): RemovedWorktree => {
      return { branch, path, savedAt, savedId: id }
    },
  )
  const describe = (record: WorktreeRecord): RemovedWorktree => {
    return { ...describeWorktree(record), cost: costOfTask(context.records, record) }
  }
  const gone: RemovedWorktree[] = []
  for (const record of records.filter(({ state, isForgotten }) => state === 'gone' && !isForgotten)) {
    if (saved.some(({ path }) => path === record.path)) continue
    const plan = unknown === undefined ? await planRecreation(context.records, record) : undefined
    gone.push({ ...describe(record), obstacle: plan && 'obstacle' in plan ? plan.obstacle : undefined })
  }
  return {
    project: repository.project,
    worktrees: records.filter(({ state }) => state === 'present').map(describe),
    gone: await Promise.all([...gone, ...saved].map((one) => withMerge(one, context.records.worktrees.at(one.path)))),
    unknown,
  }
}

/** Unless its branch has moved on since the finish. */
async function withMerge(removed: RemovedWorktree, record: WorktreeRecord | undefined): Promise<RemovedWorktree> {
  const landed = record?.state === 'gone' ? record.task?.landed : undefined
  if (!record || !landed) return removed
  const tip = await commitOf(record.gitDir, `refs/heads/${landed.branch}`).catch(() => undefined)
  return (tip ?? landed.tip) === landed.tip ? { ...removed, mergedInto: landed.base } : removed
}

async function askGit(context: GitScope, cwd: string): Promise<{ repository: Repository; unknown?: string }> {
  try {
    const repository = await originOf(context, cwd)
    await context.checkouts.repositories.refresh(repository)
    return { repository }
  } catch (error) {
    const known = context.records.worktrees.around(await realPathOf(expandPath(cwd)))
    if (!known || toFailure(error).code === 'NOT_A_REPOSITORY') throw error
    return { repository: known, unknown: messageOf(error) }
  }
}
