/* What Claude Code's hooks tell the core, whether as commands or from a mod. Nothing here may use Node, which mods do not have. */

/** The folder of the plugin that has the commands, which lies beside them and the mods. */
export const COMMANDS_PLUGIN = 'plugin'

/** The second waits for as long as a dialog may, which is nearly as long as a timer can. */
export const TIMEOUT_SECONDS = { hook: 10, 'permission-hook': 2_000_000 }
export type HookCommand = keyof typeof TIMEOUT_SECONDS

/** A sub-agent's dialog waits for its hook, which must not wait long for a core that is stuck. */
export const ANNOUNCE_LIMIT_MS = 5000

/** The Claude Code process that a hook speaks for. */
export interface Sender {
  pid: number
  entrypoint?: string
}

export interface SessionEvent {
  session_id: string
  hook_event_name: string
  cwd?: string
  transcript_path?: string
  agent_id?: string
  session_title?: string
}

export interface PermissionEvent {
  agent_id?: string
  tool_name: string
  tool_input: unknown
  permission_suggestions?: unknown
  /** From the mod, when it leaves a request to the command. */
  begun?: { key: string; isAnnounced: boolean }
}

export interface SessionReport extends Sender {
  event: SessionEvent
}

export interface PermissionReport extends Sender {
  asks: { key: string; call: unknown; waits: boolean }
}

/** It leaves out the prompt. */
export function sessionReport(event: SessionEvent, sender: Sender): SessionReport {
  const { session_id, hook_event_name, cwd, transcript_path, agent_id, session_title } = event
  return { event: { session_id, hook_event_name, cwd, transcript_path, agent_id, session_title }, ...sender }
}

export function permissionReport(event: PermissionEvent, sender: Sender, key: string): PermissionReport {
  const { agent_id, tool_name, tool_input, permission_suggestions } = event
  const waits = agent_id === undefined && sender.entrypoint === 'cli' && sender.pid > 0
  return { asks: { key, call: { tool_name, tool_input, permission_suggestions }, waits }, ...sender }
}
