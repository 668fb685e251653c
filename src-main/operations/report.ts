import { CallsignError } from '../../src-shared/errors.ts'
import type { Operation } from './operation.ts'

/** What an agent's hook or plugin says about itself. */
export const report: Operation<'report'> = async ({ supervisor }, { launch, payload }) => {
  const watcher = supervisor.watcherOf(launch)
  if (!watcher) throw new CallsignError('NOT_FOUND', 'That launch of an agent is not running.')
  await watcher.report(payload)
  return {}
}
