import { MCP_NAME, type McpLaunch } from '../mcp-launch.ts'

/** In TOML, whose strings and lists are written as JSON's. Codex passes a server only the variables that are listed. */
export function mcpSetting({ command, args, env, limitSeconds }: McpLaunch): string {
  const table = (values: object): string[] =>
    Object.entries(values).map(([key, value]) => `${key}=${JSON.stringify(value)}`)
  const server = table({ command, args, env_vars: ['CALLSIGN_HOME', 'CALLSIGN_PANE'], tool_timeout_sec: limitSeconds })
  return `mcp_servers.${MCP_NAME}={${server.join()},env={${table(env).join()}}}`
}
