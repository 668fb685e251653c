import { join } from 'node:path'
import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import { isAgentKind, KIND_LABELS, type AgentKind, type PaneKind } from '../../src-shared/kinds.ts'
import type { Integration } from '../agents/adapter.ts'
import { ADAPTERS } from '../agents/adapters.ts'
import { withoutFolder } from '../agents/flags.ts'
import { LAUNCH_VARIABLE } from '../agents/launch-client.ts'
import { requireFolder } from '../files.ts'
import { homePaths } from '../home.ts'
import { newSecret } from '../ids.ts'
import type { SavedConversation } from '../names/authority.ts'
import { paneEnvironment, type Environment } from '../terminals/environment.ts'
import { defaultShell, findProgram } from '../terminals/programs.ts'
import type { Command } from '../terminals/pty-process.ts'

export interface LaunchIntent {
  paneId: string
  kind: PaneKind
  cwd: string
  args: string[]
  /** The user's environment. */
  env: Environment
  resumeId?: string
}

export interface LaunchPlan {
  command: Command
  agent?: { kind: AgentKind; launch: string; noProof?: string }
  /** When this is a set-up command: the pane's own program, which comes after it. */
  afterSetup?: LaunchIntent
  /** For a CLI that rejects one of the flags that Callsign added. */
  fallback?: { flags: string[]; plan: LaunchPlan }
}

export function findProgramFor(kind: PaneKind, cwd: string, env: Environment, args: string[] = []): string {
  if (isAgentKind(kind)) {
    const { command, installCommand } = ADAPTERS[kind]
    return findProgram(command, cwd, env, `Install ${KIND_LABELS[kind]} with \`${installCommand}\`.`)
  }
  const [program] = args
  if (program !== undefined) return findProgram(program, cwd, env, 'Check its spelling, or give its full path.')
  return findProgram(defaultShell(env)[0] ?? '', cwd, env, 'Set SHELL to a shell that is installed.')
}

/** Refuses an id that the agent would not resume. */
export async function requireSaved(kind: AgentKind, sessionId: string, env: Environment): Promise<SavedConversation> {
  const saved = await ADAPTERS[kind].findSaved(sessionId, env).catch((error: unknown) => {
    throw new CallsignError('STORE_FAILED', `${KIND_LABELS[kind]}'s conversations cannot be read. ${messageOf(error)}`)
  })
  if (saved?.sessionId === sessionId) return saved
  const message = `${KIND_LABELS[kind]} has no saved conversation with the id ${sessionId}.`
  throw new CallsignError('UNKNOWN_SESSION', message)
}

export function requireConversationFolder(folder: string): void {
  requireFolder(folder, ' The conversation belongs there: put the folder back, or make it again.')
}

/** Checks the folder, and returns the program. */
export function requireLaunchable({ kind, cwd, args, env, resumeId }: LaunchIntent): string {
  if (resumeId === undefined) requireFolder(cwd, '')
  else requireConversationFolder(cwd)
  return findProgramFor(kind, cwd, env, args)
}

/** Works out the command, or throws why there is none. Nothing is started. */
export function planLaunch(home: string, intent: LaunchIntent): LaunchPlan {
  const { paneId, kind, cwd, args, env, resumeId } = intent
  const file = requireLaunchable(intent)
  const paths = homePaths(home)
  const command = (argv: string[], added: Environment): Command => {
    return { file, args: argv, cwd, env: paneEnvironment(env, { id: paneId, home, bin: paths.bin }, added) }
  }
  if (!isAgentKind(kind)) return { command: command((args.length > 0 ? args : defaultShell(env)).slice(1), {}) }

  const adapter = ADAPTERS[kind]
  const request = {
    args: resumeId === undefined ? args : withoutFolder(args, adapter.flagRules),
    resumeId,
    cwd,
    env,
    folder: join(paths.run, kind),
  }
  const planWith = ({ flags, env: added, noProof }: Integration): LaunchPlan => {
    const launch = newSecret()
    return {
      command: command(adapter.argv(request, flags), { ...added, [LAUNCH_VARIABLE]: launch }),
      agent: { kind, launch, noProof },
    }
  }
  let integration: Integration
  try {
    integration = adapter.integrate(request)
  } catch (error) {
    return planWith({
      flags: [],
      env: {},
      noProof: `Callsign could not set up its link to the agent: ${messageOf(error)}`,
    })
  }
  const noProof = `This version of ${KIND_LABELS[kind]} rejects the flags that make it say which conversation this is.`
  const flags = integration.flags.flatMap((flag) => /^--?[\w-]+/.exec(flag) ?? [])
  return { ...planWith(integration), fallback: { flags, plan: planWith({ ...integration, flags: [], noProof }) } }
}
