import type { AgentKind } from '../../src-shared/kinds.ts'
import type { AgentAdapter } from './adapter.ts'
import { claude } from './claude/adapter.ts'
import { codex } from './codex/adapter.ts'
import { opencode } from './opencode/adapter.ts'

export const ADAPTERS: Record<AgentKind, AgentAdapter> = { claude, codex, opencode }
