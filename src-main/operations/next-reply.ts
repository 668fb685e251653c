import type { Operation } from './operation.ts'

/** An agent's hook or plugin waits here for a person's answer. A hook that gets none is no longer needed. */
export const nextReply: Operation<'nextReply', 'agentRuns' | 'signal'> = async (
  { agentRuns, signal },
  { launch, request },
) => {
  const run = agentRuns.get(launch)
  return { reply: await run.nextReply?.(request, signal) }
}
