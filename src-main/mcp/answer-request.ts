import {
  isJSONRPCRequest,
  isJSONRPCResponse,
  ProtocolErrorCode,
  type JSONRPCRequest,
  type JSONRPCResponse,
  type Transport,
} from '@modelcontextprotocol/server'
import { LAUNCHED_WAIT_SECONDS } from './calls.ts'
import { buildServer, type McpCaller } from './server.ts'
import { toolsFor, type McpTool } from './tools.ts'

let tools: McpTool[] | undefined
/** It is the same for every agent, and making it again would grow the heap by megabytes for each. */
let listing: Promise<JSONRPCResponse> | undefined

/** With a server that lasts for this one request, so nothing is kept for an agent, and any core can answer its next. */
async function serveOnce(request: JSONRPCRequest, caller: McpCaller): Promise<JSONRPCResponse> {
  const response = Promise.withResolvers<JSONRPCResponse>()
  const transport: Transport = {
    async start() {},
    async send(message) {
      if (isJSONRPCResponse(message)) response.resolve(message)
    },
    async close() {},
  }
  await buildServer((tools ??= toolsFor(LAUNCHED_WAIT_SECONDS)), caller).connect(transport)
  transport.onmessage?.(request)
  return response.promise
}

export async function answerRequest(request: unknown, caller: McpCaller): Promise<unknown> {
  if (!isJSONRPCRequest(request)) {
    const { id = null } = Object(request) as { id?: unknown }
    const error = { code: ProtocolErrorCode.InvalidRequest, message: 'That is not a JSON-RPC 2.0 request.' }
    return { jsonrpc: '2.0', id, error }
  }
  const { jsonrpc, id, method } = request
  if (method !== 'tools/list') return serveOnce(request, caller)
  return { ...(await (listing ??= serveOnce({ jsonrpc, id, method }, caller))), id }
}
