import type { Operation } from './operation.ts'

/** What an agent's hook or plugin says about itself. A hook that can set the title is answered with one that is owed. */
export const report: Operation<'report'> = async ({ supervisor }, { launch, payload }) => {
  const agent = supervisor.launches.get(launch)
  const believed = await agent.watcher.report(payload)
  return { title: believed && (await agent.names.answer(believed)) }
}
