import type { Operation } from './operation.ts'

/** The MCP server says that the agent which started it now has its tools. */
export const toolsListed: Operation<'toolsListed', 'agentRuns' | 'caller'> = ({ agentRuns, caller }) => {
  agentRuns.inPane(caller.pane?.id)?.noteToolsListed?.()
  return {}
}
