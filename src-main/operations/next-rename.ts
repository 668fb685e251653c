import { CallsignError } from '../../src-shared/errors.ts'
import type { Operation } from './operation.ts'

/** An agent's plugin waits here for a name to give its conversation, and asks again once it has. */
export const nextRename: Operation<'nextRename', 'agentRuns' | 'signal'> = ({ agentRuns, signal }, { launch }) => {
  const { titles } = agentRuns.get(launch)
  if (!titles.nextRename) throw new CallsignError('INVALID_INPUT', 'That agent takes no names from a plugin.')
  return titles.nextRename(signal)
}
