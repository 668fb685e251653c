import { callerPane, type Operation } from './operation.ts'

/** The MCP server says that the agent which started it now has its tools. */
export const toolsListed: Operation<'toolsListed'> = (context) => {
  const caller = callerPane(context)
  if (caller) context.supervisor.pane(caller.id).watcher?.noteToolsListed()
  return {}
}
