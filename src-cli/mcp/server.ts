import { McpServer, type CallToolResult, type ServerContext } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { version } from '../../package.json'
import { toFailure } from '../../src-shared/errors.ts'
import { call } from '../call.ts'
import { toolsFor, type McpTool } from './tools.ts'
import { AnsweringTransport } from './transport.ts'

/** Many clients count their limit from the last sign of progress. */
const PROGRESS_EVERY_MS = 10_000

const INSTRUCTIONS = `Callsign is a terminal multiplexer for coding agents, and these tools act on the user's own window.
To hand out work: \`spawn\` each worker with a \`name\`, a \`worktree\` and a \`prompt\`; \`wait\` for them together; read each answer with \`reply\`; \`close\` those that are done. \`spawn\` with \`resume\` brings one back by name.
A blocked worker is asking the user something: tell the user.
A name can change, so within a task use the pane's id as the target.
Where an error names a command such as \`callsign wait\`, use the tool of that name.`

async function answer(
  { op, toInput }: McpTool,
  args: Record<string, unknown>,
  { mcpReq }: ServerContext,
  ended: AbortSignal,
): Promise<CallToolResult> {
  const progressToken = mcpReq._meta?.progressToken
  let progress = 0
  const ticker = setInterval(() => {
    if (progressToken === undefined) return
    mcpReq
      .notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress } })
      .catch(() => undefined)
  }, PROGRESS_EVERY_MS)
  try {
    // Each call has its own connection, so a core that has been restarted meanwhile answers the next.
    const result = await call(op, toInput(args), {
      overMcp: true,
      signal: AbortSignal.any([mcpReq.signal, ended]),
    })
    return { content: [{ type: 'text', text: JSON.stringify(result) }], structuredContent: result }
  } catch (error) {
    return { content: [{ type: 'text', text: JSON.stringify({ error: toFailure(error) }) }], isError: true }
  } finally {
    clearInterval(ticker)
  }
}

function buildServer(waitSeconds: number, ended: AbortSignal): McpServer {
  const server = new McpServer(
    { name: 'callsign', version },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  )
  for (const tool of toolsFor(waitSeconds))
    server.registerTool(tool.name, tool.listing, (args, context) => answer(tool, args, context, ended))
  return server
}

export function serveMcp(waitSeconds: number): void {
  if (process.stdin.isTTY)
    console.error('This is an MCP server, which an agent starts. It reads JSON-RPC; Ctrl+D ends it.')
  const transport = new AnsweringTransport((method) => {
    if (method === 'tools/list') call('toolsListed', {}).catch(() => undefined)
  })
  serveStdio(() => buildServer(waitSeconds, transport.ended), { transport })
}
