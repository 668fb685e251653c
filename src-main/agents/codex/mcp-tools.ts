import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parse } from 'smol-toml'
import { upwardsFrom } from '../../system/paths.ts'
import type { LaunchRequest } from '../adapter.ts'
import { flagValue, pickFlags } from '../flags.ts'
import {
  httpVariables,
  MCP_NAME,
  MCP_SECRET_VARIABLE,
  NO_PROXY_VARIABLES,
  NO_TOOLS,
  type McpTools,
} from '../mcp-launch.ts'
import { PROFILE_FLAGS } from './config.ts'
import { flagRules } from './flags.ts'
import { codexFolder } from './lineage.ts'

type ToolsRequest = Pick<LaunchRequest, 'mcp' | 'args' | 'cwd' | 'env'>

const SYSTEM_CONFIGS = ['/etc/codex/config.toml', '/etc/codex/managed_config.toml']

/** Codex itself reports a file that it cannot read. */
function holds(file: string, test: (text: string) => boolean): boolean {
  try {
    return test(readFileSync(file, 'utf8'))
  } catch {
    return false
  }
}

const namesServer = (file: string): boolean => holds(file, (text) => MCP_NAME in Object(parse(text)['mcp_servers']))

/** To Codex `*` covers no IP address, and its `.env` replaces the launch's variables. */
function mayUseProxy({ env }: ToolsRequest): boolean {
  const isReplaced = holds(join(codexFolder(env), '.env'), (text) => /no_proxy/i.test(text))
  return isReplaced || NO_PROXY_VARIABLES.some((key) => env[key] === '*')
}

/** Codex merges ours into it. A `url` would be fatal beside its `command`, or be sent the headers meant for its own. */
function hasOwnServer({ args, cwd, env }: ToolsRequest): boolean {
  const profile = flagValue(args, flagRules, PROFILE_FLAGS)
  const files = [
    ...SYSTEM_CONFIGS,
    join(codexFolder(env), 'config.toml'),
    ...(profile === undefined ? [] : [join(codexFolder(env), `${profile}.config.toml`)]),
    ...[...upwardsFrom(resolve(cwd, flagValue(args, flagRules, ['-C', '--cd']) ?? '.'))].map((folder) =>
      join(folder, '.codex', 'config.toml'),
    ),
  ]
  const settings = pickFlags(args, flagRules, ['-c', '--config'])
  return settings.some((word) => word.includes('mcp_servers') && word.includes(MCP_NAME)) || files.some(namesServer)
}

/** TOML writes strings and lists as JSON does. */
function inlineTable(values: object): string {
  const written = (value: unknown): string =>
    typeof value === 'object' && value !== null && !Array.isArray(value) ? inlineTable(value) : JSON.stringify(value)
  return `{${Object.entries(values)
    .map(([key, value]) => `${key}=${written(value)}`)
    .join()}}`
}

export function mcpTools(request: ToolsRequest): McpTools {
  const { mcp, args, env } = request
  // A cloud task cannot reach a server on this machine, and refuses to start with one.
  if (!mcp || pickFlags(args, flagRules, ['--cloud'])[0]) return NO_TOOLS
  const { http, stdio, limitSeconds } = mcp
  const flagsFor = (server: object): string[] => [
    '-c',
    `mcp_servers.${MCP_NAME}=${inlineTable({ ...server, tool_timeout_sec: limitSeconds })}`,
  ]
  // Codex passes a process only the variables that are listed.
  if (!http || hasOwnServer(request) || mayUseProxy(request))
    return { flags: flagsFor({ ...stdio, env_vars: ['CALLSIGN_HOME', 'CALLSIGN_PANE'] }), env: {} }
  // With the secret, a command in its sandbox could call a tool that nobody has approved.
  const hidden = ['-c', `shell_environment_policy.set.${MCP_SECRET_VARIABLE}=""`]
  return {
    flags: [...flagsFor({ url: http.url, bearer_token_env_var: MCP_SECRET_VARIABLE }), ...hidden],
    env: httpVariables(http, env),
  }
}
