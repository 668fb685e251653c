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

const CTRL_V = '\x16'
const ALT_V = '\x1bv'

/** The key on which an agent reads an image from the clipboard itself. */
export function imageKeyOf(kind: PaneKind, isOnWindows: boolean): string | undefined {
  if (!isAgentKind(kind)) return undefined
  return kind === 'claude' && isOnWindows ? ALT_V : CTRL_V
}

export function isPaneKind(name: string): name is PaneKind {
  return PANE_KINDS.some((kind) => kind === name)
}

/** Agents with no adapter that are offered once they are installed: the command, and its label. */
export const KNOWN_OTHERS: ReadonlyMap<string, string> = new Map([['gemini', 'Gemini CLI']])

export function unknownKindMessage(name: string, others: string[]): string {
  return `There is no kind of pane called '${name}'. The choices are ${[...PANE_KINDS, ...others].join(', ')}.`
}
