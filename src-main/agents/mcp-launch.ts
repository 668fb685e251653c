import { LAUNCHED_WAIT_SECONDS } from '../mcp/calls.ts'
import { MCP_ADDRESS, MCP_PATH } from '../mcp/http.ts'
import { BUNDLES } from '../system/bundles.ts'
import type { Environment } from '../system/environment.ts'
import { newSecret } from '../system/ids.ts'
import { forAgent } from '../system/runtime-copy.ts'

export const MCP_NAME = 'callsign'

/**
 * An agent's config names this variable, so that the secret is in no file and no argument. Under
 * CLAUDE_CODE_SUBPROCESS_ENV_SCRUB, one with SECRET in its name would reach the header empty.
 */
export const MCP_SECRET_VARIABLE = 'CALLSIGN_MCP'

export const NO_PROXY_VARIABLES: string[] = ['NO_PROXY', 'no_proxy']

/** How one launch of an agent can reach Callsign's MCP server. */
export interface McpLaunch {
  /** Takes no process. Absent under a host that has no port for it. */
  http?: { url: string; secret: string }
  /** For a launch whose config would make `http` go wrong. `env` is added to the agent's own, which has the pane's. */
  stdio: { command: string; args: string[]; env: Environment }
  /** How long the agent must allow a call. */
  limitSeconds: number
}

/** What gives a launch the tools. */
export interface McpTools {
  flags: string[]
  env: Environment
}

export const NO_TOOLS: McpTools = { flags: [], env: {} }

export function mcpLaunch(home: string, port: number | undefined): McpLaunch {
  const { file, args } = forAgent(home, BUNDLES.cli)
  return {
    http: port === undefined ? undefined : { url: `http://${MCP_ADDRESS}:${port}${MCP_PATH}`, secret: newSecret() },
    stdio: {
      command: file,
      args: [...args, 'mcp', '--timeout', String(LAUNCHED_WAIT_SECONDS)],
      env: { ELECTRON_RUN_AS_NODE: '1' },
    },
    limitSeconds: 2 * LAUNCHED_WAIT_SECONDS,
  }
}

/**
 * Each agent sends even loopback requests to a proxy, which its config or a wrapper may set. Programs differ in which
 * spelling they prefer, so none is added beside the user's own, which it could hide. `*` counts only when it is alone,
 * and to Codex only a comma separates.
 */
function pastAnyProxy(env: Environment): Environment {
  const spellings = NO_PROXY_VARIABLES.filter((key) => key in env)
  const extended = (list: string = ''): string =>
    list === '*' || list.split(/\s*,\s*/).includes(MCP_ADDRESS) ? list : [list, MCP_ADDRESS].filter(Boolean).join()
  if (spellings.length === 0) return { NO_PROXY: MCP_ADDRESS }
  return Object.fromEntries(spellings.map((key) => [key, extended(env[key] || env['NO_PROXY'] || env['no_proxy'])]))
}

export function httpVariables({ secret }: { secret: string }, env: Environment): Environment {
  return { [MCP_SECRET_VARIABLE]: secret, ...pastAnyProxy(env) }
}
