import type { Operation } from './operation.ts'

/** What an agent's hook or plugin says about itself. A hook that can set the title is answered with one that is owed. */
export const report: Operation<'report', 'agentRuns'> = async ({ agentRuns }, { launch, payload }) => {
  const run = agentRuns.get(launch)
  const [, title] = await Promise.all([agentRuns.takeMissedReports(), run.report?.(payload)])
  return { title }
}
