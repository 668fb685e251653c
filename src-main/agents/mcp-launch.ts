import { BUNDLES } from '../system/bundles.ts'
import type { Environment } from '../system/environment.ts'
import { forAgent } from '../system/runtime-copy.ts'

export const MCP_NAME = 'callsign'

/** Each answer that a wait has timed out costs the agent a turn, so one that Callsign has set up waits for long. */
const WAIT_SECONDS = 600

/** How an agent starts Callsign's MCP server. */
export interface McpLaunch {
  command: string
  args: string[]
  /** Added to the agent's own, which has the pane's. */
  env: Environment
  /** How long the agent must allow a call. */
  limitSeconds: number
}

export function mcpLaunch(home: string): McpLaunch {
  const { file, args } = forAgent(home, BUNDLES.cli)
  return {
    command: file,
    args: [...args, 'mcp', '--timeout', String(WAIT_SECONDS)],
    env: { ELECTRON_RUN_AS_NODE: '1' },
    limitSeconds: 2 * WAIT_SECONDS,
  }
}
