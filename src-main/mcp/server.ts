import { McpServer, type CallToolResult, type ServerContext } from '@modelcontextprotocol/server'
import { version } from '../../package.json'
import type { CallerPlace } from '../../src-client/caller-input.ts'
import type { InputOf, OperationName } from '../../src-shared/contract/operations.ts'
import { failedCall, reportProgress } from './calls.ts'
import type { McpTool } from './tools.ts'

const INSTRUCTIONS = `Callsign is a terminal multiplexer for coding agents, and these tools act on the user's own window.
To hand out work: \`spawn\` each worker with a \`name\`, a \`worktree\` and a \`prompt\`; \`wait\` for them together; read each answer with \`reply\`; \`close\` those that are done. \`spawn\` with \`resume\` brings one back by name.
A blocked worker is asking the user something: tell the user.
A name can change, so within a task use the pane's id as the target.
Where an error names a command such as \`callsign wait\`, use the tool of that name.`

/** The agent that is served. */
export interface McpCaller {
  place(): CallerPlace
  /** Runs an operation in its name. */
  call(op: OperationName, input: InputOf<OperationName>, signal?: AbortSignal): Promise<unknown>
}

async function answer(
  { op, toInput }: McpTool,
  args: Record<string, unknown>,
  { mcpReq }: ServerContext,
  caller: McpCaller,
): Promise<CallToolResult> {
  const stopProgress = reportProgress(
    mcpReq._meta?.progressToken,
    (progress) => void mcpReq.notify(progress).catch(() => undefined),
  )
  try {
    const result = await caller.call(op, toInput(args, caller.place()), mcpReq.signal)
    return { content: [{ type: 'text', text: JSON.stringify(result) }], structuredContent: result }
  } catch (error) {
    return failedCall(error)
  } finally {
    stopProgress()
  }
}

export function buildServer(tools: McpTool[], caller: McpCaller): McpServer {
  const server = new McpServer(
    { name: 'callsign', version },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  )
  for (const tool of tools)
    server.registerTool(tool.name, tool.listing, (args, context) => answer(tool, args, context, caller))
  return server
}
