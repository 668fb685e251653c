import { CallsignError } from '../../src-shared/errors.ts'
import { findCheckout } from '../worktrees/find.ts'
import { commitAll } from '../worktrees/landing/commit.ts'
import type { GitScope } from '../worktrees/origin.ts'
import type { Operation } from './operation.ts'

export const worktreeCommit: Operation<'worktreeCommit', keyof GitScope> = async (
  context,
  { cwd, branch, message, env },
) => {
  const { origin, record } = await findCheckout(context, cwd, branch, env)
  const committed = await commitAll(context, origin, record, message)
  if (!committed) throw new CallsignError('NOT_FOUND', `There is nothing to commit in ${record.path}.`)
  return committed
}
