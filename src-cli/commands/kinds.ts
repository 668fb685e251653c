import { readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { resolveHome } from '../../src-client/address.ts'
import { BUNDLES } from '../../src-main/system/bundles.ts'
import { homePaths } from '../../src-main/system/home.ts'
import { CallsignError, toFailure } from '../../src-shared/errors.ts'
import { isPaneKind, KNOWN_OTHERS, unknownKindMessage } from '../../src-shared/kinds.ts'

async function agentsInSettings(): Promise<string[]> {
  // A bundle of its own, so that no other command pays for loading the schemas.
  const { parseSettings } = (await import(
    pathToFileURL(BUNDLES.settingsFile).href
  )) as typeof import('../../src-main/settings/settings-file.ts')
  try {
    return Object.keys(parseSettings(readFileSync(homePaths(resolveHome()).settings, 'utf8')).agents)
  } catch {
    return []
  }
}

/** The core knows which kinds there are. With none running, a misspelt one is still a usage error. */
export async function explainSpawnFailure(kind: string, error: unknown): Promise<unknown> {
  if (toFailure(error).code !== 'NOT_RUNNING' || isPaneKind(kind) || KNOWN_OTHERS.has(kind)) return error
  const others = (await agentsInSettings()).filter((name) => !isPaneKind(name))
  return others.includes(kind) ? error : new CallsignError('USAGE', unknownKindMessage(kind, others))
}
