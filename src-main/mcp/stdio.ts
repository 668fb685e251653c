import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { buildServer, type McpCaller } from './server.ts'
import { AnsweringTransport } from './stdio-transport.ts'
import { toolsFor } from './tools.ts'

export function serveOnStdio(waitSeconds: number, caller: McpCaller): void {
  if (process.stdin.isTTY)
    console.error('This is an MCP server, which an agent starts. It reads JSON-RPC; Ctrl+D ends it.')
  const transport = new AnsweringTransport((method) => {
    if (method === 'tools/list') caller.call('toolsListed', {}).catch(() => undefined)
  })
  const call: McpCaller['call'] = (op, input, signal) =>
    caller.call(op, input, AbortSignal.any([transport.ended, ...(signal ? [signal] : [])]))
  serveStdio(() => buildServer(toolsFor(waitSeconds), { ...caller, call }), { transport })
}
