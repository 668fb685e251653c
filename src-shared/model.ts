import type { AgentKind, PaneKind } from './kinds.ts'
import type { Name } from './names.ts'
import type { TabState } from './tabs.ts'
import type { PaneWorktree } from './worktrees.ts'

export const PANE_STATES = ['starting', 'running', 'idle', 'working', 'blocked', 'asleep', 'exited', 'failed'] as const
export type PaneState = (typeof PANE_STATES)[number]

export const TURN_OUTCOMES = ['done', 'failed', 'interrupted'] as const

export interface LastTurn {
  outcome: (typeof TURN_OUTCOMES)[number]
  /** Why it failed, or what cut it off if that was not a person. */
  error?: string
}

/** A first prompt that the agent has not been seen to take, and that Callsign will not try again by itself. */
export interface Unsent {
  text: string
  reason: string
}

export interface Pane {
  id: string
  tabId: string
  kind: PaneKind
  title: string
  cwd: string
  /** The agent has not saved the conversation yet, so `cwd` is only where the pane was opened. */
  cwdProvisional?: true
  /** The main checkout of its repository, else `cwd`. */
  project: string
  worktree?: PaneWorktree
  pid?: number
  state: PaneState
  /** An agent has ended a turn, and no window has shown it since. */
  unseen?: true
  /** While it is blocked or unseen, or has an unsent prompt. */
  waitingSince?: string
  /** How an agent's last turn ended. It is absent while one is under way. */
  lastTurn?: LastTurn
  unsent?: Unsent
  /** What its agent is running without, or that one which was typed into it ended in a turn. */
  notice?: string
  /** The conversation's name. A plain pane has none. */
  name?: Name
  /** Stands for the conversation as a target, before and after it has a session id. */
  handle?: string
  /** What a plain pane was renamed to. */
  label?: Name
  /** Present only when proven and saved, so it is safe to resume. */
  sessionId?: string
  sessionUnknown?: string
  /** The agent will not say which conversation it shows, so no id is coming. */
  untracked?: true
  /** An agent started it: the id of that agent's pane, or `mcp` for one outside Callsign. */
  startedBy?: string
  exitCode?: number
  error?: string
}

export interface Tab extends TabState {
  title: string
  paneIds: string[]
}

export interface Conversation {
  provider: AgentKind
  sessionId: string
  handle: string
  name: Name
  directory: string
  project: string
  updatedAt: string
  paneId?: string
  archived?: true
  /** Its agent no longer has its log, so it cannot be resumed. */
  gone?: true
  /** In a search: what was said that matches. */
  snippet?: string
  /** In a search: the earlier name that matches. */
  formerName?: string
}

export interface RestoreReport {
  restored: number
  total: number
  failed: { paneId: string; title: string; error: string }[]
}

/** What a core has to say about its start. */
export interface StartNotices {
  /** The database was lost, and this says what took its place. */
  recovery?: string
  restore?: RestoreReport
}
export type StartNotice = keyof StartNotices

export function summarizeRestore({ restored, total }: RestoreReport): string {
  return `${restored} of ${total} restored.`
}

/** All that a view draws. A view keeps the one with the highest revision. */
export interface Workspace extends StartNotices {
  revision: number
  tabs: Tab[]
  panes: Pane[]
  /** The tab that was chosen last, where a new window opens. */
  activeTabId?: string
  homeDirectory: string
  canReopen: boolean
}

export interface Status extends StartNotices {
  pid: number
  version: string
  home: string
  url: string
  /** What is wrong with settings.json. */
  settingsProblem?: string
}

export type ListedTab = Pick<Tab, 'id' | 'title' | 'paneIds'>

export function isInTurn(state: PaneState): boolean {
  return state === 'working' || state === 'blocked'
}

export function hasEnded(state: PaneState): boolean {
  return state === 'exited' || state === 'failed'
}

/** What a rename of a plain pane or tab starts from. Before its first, that is its automatic title, at revision 0. */
export function labelOf({ label, title }: { label?: Name; title: string }): Name {
  return label ?? { text: title, source: 'directory', revision: 0 }
}
