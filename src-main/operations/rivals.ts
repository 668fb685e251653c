import { rivalsOf } from '../worktrees/comparison.ts'
import { describeWorktree } from '../worktrees/table.ts'
import type { Operation } from './operation.ts'

export const rivals: Operation<'rivals', 'records'> = ({ records: { worktrees } }, { path }) => {
  const record = worktrees.at(path)
  return { worktrees: record?.state === 'present' ? rivalsOf(worktrees, record).map(describeWorktree) : [] }
}
