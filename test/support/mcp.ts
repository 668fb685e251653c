import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import type { Sandbox } from './sandbox.ts'

/** The SDK's own client on `callsign mcp`, as an agent in that pane, or outside Callsign, would run it. */
export async function connectMcp(box: Sandbox, paneId?: string, ...args: string[]) {
  const client = new Client({ name: 'test', version: '1' })
  const env = { ...box.env, ...(paneId && { CALLSIGN_PANE: paneId }) }
  const [command, ...before] = box.command
  await client.connect(new StdioClientTransport({ command, args: [...before, 'mcp', ...args], env, cwd: box.project }))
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
