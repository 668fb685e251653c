import type { Operation } from './operation.ts'

/** An agent's plugin waits here for a name to give its conversation, and asks again once it has. */
export const nextRename: Operation<'nextRename'> = ({ supervisor, signal }, { launch }) =>
  supervisor.launches.get(launch).names.nextRename(signal)
