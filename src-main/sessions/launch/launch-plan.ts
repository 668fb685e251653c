import type { Command } from '../../../src-host/ptys/pty-process.ts'
import { CallsignError, messageOf } from '../../../src-shared/errors.ts'
import { isAgentKind, KIND_LABELS, type AgentKind, type PaneKind } from '../../../src-shared/kinds.ts'
import type { SettingValues } from '../../../src-shared/settings.ts'
import { ADAPTERS } from '../../agents/adapters.ts'
import { opensConversation, withDefaults, withoutFolder } from '../../agents/flags.ts'
import type { SavedConversation } from '../../conversations/authority.ts'
import { paneEnvironment, type Environment } from '../../system/environment.ts'
import { requireFolder } from '../../system/files.ts'
import { homePaths } from '../../system/home.ts'
import { findProgram, shellOf, withHome } from '../../system/programs.ts'
import type { Setup } from '../../worktrees/setup.ts'
import { planAgent, type AgentLaunch, type AgentPlan } from './agent-plans.ts'
import { withShellHooks } from './shell-hooks.ts'

export interface LaunchIntent {
  paneId: string
  kind: PaneKind
  cwd: string
  args: string[]
  /** The user's environment. */
  env: Environment
  resumeId?: string
  /** The conversation is resumed in another folder than the one in its record. */
  hasMoved?: boolean
  settings: SettingValues
}

export interface LaunchPlan {
  command: Command
  agent?: AgentLaunch
  /** It is a shell, into which agents can be typed. */
  isShell?: boolean
  /** When this is a set-up command: that, and the pane's own program, which comes after it. */
  setup?: { run: Setup; next: LaunchIntent }
  /** With less of what Callsign adds, for an agent that fails to start. */
  fallback?: LaunchPlan
  /** It may do its work with no screen, so it is only run again if it complains of one of these. */
  headlessFlags?: string[]
}

export function findProgramFor(
  settings: SettingValues,
  kind: PaneKind,
  cwd: string,
  env: Environment,
  args: string[] = [],
): string {
  if (isAgentKind(kind)) {
    const chosen = settings.agents[kind]?.command
    if (chosen !== undefined)
      return findProgram(withHome(chosen), cwd, env, `Check the setting agents.${kind}.command.`)
    const { command, installCommand } = ADAPTERS[kind]
    return findProgram(command, cwd, env, `Install ${KIND_LABELS[kind]} with \`${installCommand}\`.`)
  }
  const [program] = args
  if (program !== undefined) return findProgram(program, cwd, env, 'Check its spelling, or give its full path.')
  const remedy = settings.shell.command
    ? 'Check the setting shell.command.'
    : 'Set shell.command to a shell that is installed.'
  return findProgram(shellOf(settings.shell, env).command, cwd, env, remedy)
}

export function argumentsFor(
  { agents }: SettingValues,
  kind: AgentKind,
  own: string[],
  isResume: boolean = false,
): string[] {
  return withDefaults(agents[kind]?.args ?? [], own, ADAPTERS[kind].flagRules, isResume)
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
export function requireLaunchable({ kind, cwd, args, env, resumeId, settings }: LaunchIntent): string {
  if (resumeId === undefined) requireFolder(cwd, '')
  else requireConversationFolder(cwd)
  return findProgramFor(settings, kind, cwd, env, args)
}

/** Works out the command, or throws why there is none. Nothing is started. */
export function planLaunch(home: string, intent: LaunchIntent): LaunchPlan {
  const { paneId, kind, cwd, args, env, resumeId, settings } = intent
  const file = requireLaunchable(intent)
  const pane = { id: paneId, home, bin: homePaths(home).bin }
  const command = (argv: string[], added: Environment, firstOnPath?: string[]): Command => {
    return { file, args: argv, cwd, env: paneEnvironment(env, pane, added, firstOnPath) }
  }
  if (!isAgentKind(kind)) {
    if (args.length > 0) return { command: command(args.slice(1), {}) }
    const hooked = withShellHooks(home, file, shellOf(settings.shell, env).args, env)
    return { command: command(hooked.args, hooked.added, hooked.firstOnPath), isShell: true }
  }

  const all = argumentsFor(settings, kind, args, resumeId !== undefined)
  const moving = (intent.hasMoved && ADAPTERS[kind].resumeIn?.(cwd)) || []
  const given = resumeId === undefined ? all : [...withoutFolder(all, ADAPTERS[kind].flagRules), ...moving]
  const isHeadless = !opensConversation(given, ADAPTERS[kind].flagRules)
  const planOf = ({ argv, flags, added, agent }: AgentPlan, ...[next, ...later]: AgentPlan[]): LaunchPlan => ({
    command: command(argv, added),
    agent,
    fallback: next && planOf(next, ...later),
    headlessFlags: isHeadless ? flags.flatMap((flag) => /^--?[\w-]+/.exec(flag) ?? []) : undefined,
  })
  return planOf(...planAgent(home, kind, settings, { args: given, resumeId, cwd, env }))
}
