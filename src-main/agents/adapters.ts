import type { AgentKind } from '../../src-shared/kinds.ts'
import { configIn, type Environment } from '../system/environment.ts'
import type { AgentAdapter } from './adapter.ts'
import { claude } from './claude/adapter.ts'
import { codex } from './codex/adapter.ts'
import { opencode } from './opencode/adapter.ts'

export const ADAPTERS: Record<AgentKind, AgentAdapter> = { claude, codex, opencode }

/** The variables that say where this agent keeps its config and conversations, with null for one that is not set. */
export function configOf(agent: AgentKind, env: Environment): Record<string, string | null> {
  return configIn(env, ADAPTERS[agent].configVariables)
}
