interface ToolShell {
  /** Set in the shell where this agent runs a command. */
  marker: string
  /** The user may have these too, so one counts only beside the marker, and with this value. */
  values: Record<string, string>
}

const TOOL_SHELLS: ToolShell[] = [
  {
    marker: 'CLAUDECODE',
    values: { GIT_EDITOR: 'true', COREPACK_ENABLE_AUTO_PIN: '0', NoDefaultCurrentDirectoryInExePath: '1' },
  },
  {
    marker: 'CODEX_CI',
    values: { NO_COLOR: '1', PAGER: 'cat', GIT_PAGER: 'cat', GH_PAGER: 'cat', LC_ALL: 'C.UTF-8', LC_CTYPE: 'C.UTF-8' },
  },
  { marker: 'OPENCODE', values: { AGENT: '1' } },
]

/** These describe one run of an agent. Others with the same beginnings are the user's settings and logins. */
const OF_ONE_RUN = [
  /^(AI_AGENT|CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|EFFORT))$/,
  /^CLAUDE_CODE_((CHILD|MESSAGING|PERSONS|STARTER)_.*|SESSION_(ID|ATTENDED)|ENTRYPOINT|SSE_PORT|EXECPATH)$/,
  /^CODEX_((THREAD|SESSION|TOOL_CALL)_ID|CI|VERSION|PERMISSION_PROFILE|SANDBOX(_NETWORK_DISABLED)?|APPLY_PATCH_.*)$/,
  /^OPENCODE(_PID)?$/,
]

/** Whether an agent added this variable for a command of its own. Any other may be what that command asks for. */
export function isSetByAgent(key: string, env: NodeJS.ProcessEnv): boolean {
  if (OF_ONE_RUN.some((pattern) => pattern.test(key))) return true
  return TOOL_SHELLS.some(({ marker, values }) => marker in env && key in values && values[key] === env[key])
}
