import { homedir } from 'node:os'
import { CallsignError, messageOf } from '../../../src-shared/errors.ts'
import { isPaneKind, KNOWN_OTHERS, unknownKindMessage, type PaneKind } from '../../../src-shared/kinds.ts'
import type { SettingValues } from '../../../src-shared/settings.ts'
import type { Environment } from '../../system/environment.ts'
import { findProgram, withHome } from '../../system/programs.ts'

/** An agent that Callsign has no adapter for, and so runs as a plain pane. */
interface OtherAgent {
  name: string
  label: string
  argv: string[]
  problem?: string
}

/** Those in the settings, and the well-known ones that are installed. */
export function otherAgents({ agents }: SettingValues, env: Environment, cwd: string = homedir()): OtherAgent[] {
  const entries = new Map(Object.entries(agents))
  const names = [...new Set([...KNOWN_OTHERS.keys(), ...entries.keys()])].filter((name) => !isPaneKind(name))
  return names.flatMap((name) => {
    const { command = name, args = [], label = KNOWN_OTHERS.get(name) ?? name } = entries.get(name) ?? {}
    const agent = { name, label, argv: [withHome(command), ...args] }
    try {
      findProgram(withHome(command), cwd, env, `Install it, or set agents.${name}.command.`)
      return [agent]
    } catch (error) {
      return entries.has(name) ? [{ ...agent, problem: messageOf(error) }] : []
    }
  })
}

/** The pane that `spawn` means by a kind, or by the name of another agent. */
export function resolveKind(
  settings: SettingValues,
  env: Environment,
  name: string,
  args: string[],
): { kind: PaneKind; args: string[] } {
  if (isPaneKind(name)) return { kind: name, args }
  const others = otherAgents(settings, env)
  const other = others.find((agent) => agent.name === name)
  if (other) return { kind: 'shell', args: [...other.argv, ...args] }
  const names = others.map((agent) => agent.name)
  throw new CallsignError('USAGE', unknownKindMessage(name, names))
}
