export const AGENT_KINDS = ['claude', 'codex', 'opencode'] as const
export const PANE_KINDS = [...AGENT_KINDS, 'shell'] as const

export type AgentKind = (typeof AGENT_KINDS)[number]
export type PaneKind = (typeof PANE_KINDS)[number]

export const KIND_LABELS: Record<PaneKind, string> = {
  claude: 'Claude Code',
  codex: 'Codex',
  opencode: 'OpenCode',
  shell: 'Shell',
}

export function isAgentKind(kind: PaneKind): kind is AgentKind {
  return kind !== 'shell'
}
