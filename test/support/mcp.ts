import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import type { Sandbox } from './sandbox.ts'

/** The SDK's own client on `callsign mcp`, as an agent in that pane, or outside Callsign, would run it. */
export function connectMcp(box: Sandbox, paneId?: string, ...args: string[]) {
  const env = { ...box.env, ...(paneId && { CALLSIGN_PANE: paneId }) }
  const [command, ...before] = box.command
  return connect(new StdioClientTransport({ command, args: [...before, 'mcp', ...args], env, cwd: box.project }))
}

/** The same, as an agent that Callsign has launched. */
export function connectOverHttp({ url, secret }: { url: string; secret: string }) {
  const requestInit = { headers: { Authorization: `Bearer ${secret}` } }
  return connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }))
}

async function connect(transport: Transport) {
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(transport)
  // Once it has the list, the client checks each answer against its tool's output schema.
  const { tools } = await client.listTools()
  return {
    client,
    tools,
    /** The answer, or `{error}`. */
    async use(name: string, input: Record<string, unknown> = {}): Promise<any> {
      const { structuredContent, content, isError } = await client.callTool({ name, arguments: input })
      const { text } = content[0] as { text: string }
      return isError ? (text.startsWith('{') ? JSON.parse(text) : { error: { message: text } }) : structuredContent
    },
    [Symbol.asyncDispose]: () => client.close(),
  }
}
