import { readFileSync } from 'node:fs'
import { homePaths, resolveHome } from '../../src-main/home.ts'
import { parseSettings } from '../../src-main/settings-file.ts'
import { CallsignError, toFailure } from '../../src-shared/errors.ts'
import { isPaneKind, KNOWN_OTHERS, unknownKindMessage } from '../../src-shared/kinds.ts'

function agentsInSettings(): string[] {
  try {
    return Object.keys(parseSettings(readFileSync(homePaths(resolveHome()).settings, 'utf8')).agents)
  } catch {
    return []
  }
}

/** The core knows which kinds there are. With none running, a misspelt one is still a usage error. */
export function explainSpawnFailure(kind: string, error: unknown): unknown {
  if (toFailure(error).code !== 'NOT_RUNNING' || isPaneKind(kind) || KNOWN_OTHERS.has(kind)) return error
  const others = agentsInSettings().filter((name) => !isPaneKind(name))
  return others.includes(kind) ? error : new CallsignError('USAGE', unknownKindMessage(kind, others))
}
