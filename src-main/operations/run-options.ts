import { checkoutToRun, runCommandOf } from '../worktrees/run-command.ts'
import type { Operation } from './operation.ts'

export const runOptions: Operation<'runOptions', 'checkouts' | 'environmentKnown' | 'records'> = async (
  context,
  { cwd },
) => runCommandOf(context.records.store, await checkoutToRun(context, cwd))
