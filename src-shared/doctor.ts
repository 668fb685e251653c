import type { AgentKind } from './kinds.ts'

export interface Finding {
  /** What is wrong, and what to do about it. */
  problem?: string
}

export interface ProgramFinding extends Finding {
  path?: string
  version?: string
}

export interface AgentFinding extends ProgramFinding {
  kind: AgentKind
  testedVersion: string
  /** Whether it will say which conversation a pane holds. */
  identity: 'provable' | 'unprovable' | 'unknown'
}

export interface Diagnosis {
  version: string
  core: { running: boolean; pid?: number; node: string }
  home: Finding & { path: string; log: string }
  settings: Finding & { path: string }
  agents: AgentFinding[]
  git: ProgramFinding
  /** The PATH that panes get, and where it came from. */
  path: Finding & { folders: string[] }
}
