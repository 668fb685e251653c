import { parse, type ParseError } from 'jsonc-parser'
import { join } from 'node:path'
import type { Environment } from '../../system/environment.ts'
import { readJsonc } from '../../system/files.ts'
import { configFolder } from '../config-folder.ts'
import { httpVariables, MCP_NAME, MCP_SECRET_VARIABLE, type McpLaunch } from '../mcp-launch.ts'

/** The variable holds one config, so the user's own is folded in. One that does not parse is left for OpenCode to report. */
export function mcpVariables(mcp: McpLaunch | undefined, env: Environment): Environment {
  const errors: ParseError[] = []
  const text = env['OPENCODE_CONFIG_CONTENT'] || '{}'
  const config = parse(text, errors, { allowTrailingComma: true }) as { mcp?: object } | undefined
  if (!mcp || errors.length > 0) return {}
  const { http, stdio, limitSeconds } = mcp
  const way = http
    ? { type: 'remote', url: http.url, oauth: false, headers: { Authorization: `Bearer {env:${MCP_SECRET_VARIABLE}}` } }
    : { type: 'local', command: [stdio.command, ...stdio.args], environment: stdio.env }
  const servers = { [MCP_NAME]: { ...way, timeout: limitSeconds * 1000 }, ...config?.mcp }
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, mcp: servers }), ...(http && httpVariables(http, env)) }
}

export function obstacleIn(env: Environment): string | undefined {
  const folder = join(configFolder(env, 'XDG_CONFIG_HOME', '.config'), 'opencode')
  const files = [env['OPENCODE_TUI_CONFIG'] ?? [], join(folder, 'tui.json'), join(folder, 'tui.jsonc')].flat()
  const file = files.find((path) => Object(readJsonc(path)['plugin_enabled']).callsign === false)
  return file && `plugin_enabled in ${file} switches off the plugin that says which conversation it shows.`
}
