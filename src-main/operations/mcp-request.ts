import { CallsignError } from '../../src-shared/errors.ts'
import { loadMcp } from '../mcp/load.ts'
import { savedVariables } from '../panes/content.ts'
import { withConfig } from '../system/environment.ts'
import { logError } from '../system/log.ts'
import type { Operation } from './operation.ts'

/** An agent's request over HTTP. It is served as the pane of the launch that has this secret. */
export const mcpRequest: Operation<'mcpRequest', 'agentRuns' | 'home' | 'records' | 'runFor' | 'views'> = async (
  { agentRuns, home, records, runFor, views },
  { secret, request },
) => {
  const run = agentRuns.withMcpSecret(secret)
  const { paneId, env } = run
  const { answerRequest } = await loadMcp(home)
  const response = await answerRequest(request, {
    // The agent may have said since its launch that it works in another folder, or keeps its config in one.
    place: () => ({
      cwd: views.pane(paneId).cwd,
      env: withConfig(env, savedVariables(records.panes.get(paneId).content)),
    }),
    call: (op, input) =>
      runFor({ op, input, caller: paneId, overMcp: true }).catch((error: unknown) => {
        if (!(error instanceof CallsignError)) logError('running a tool', error)
        throw error
      }),
  })
  if (Object(request).method === 'tools/list') run.noteToolsListed?.()
  return { response }
}
