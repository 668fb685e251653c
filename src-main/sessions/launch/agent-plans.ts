import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Command } from '../../../src-host/ptys/pty-process.ts'
import { messageOf } from '../../../src-shared/errors.ts'
import { KIND_LABELS, type AgentKind } from '../../../src-shared/kinds.ts'
import type { SettingValues } from '../../../src-shared/settings.ts'
import type { Integration, LaunchRequest } from '../../agents/adapter.ts'
import { ADAPTERS } from '../../agents/adapters.ts'
import { LAUNCH_VARIABLE } from '../../agents/embedded/launch-client.ts'
import { MCP_LAUNCH } from '../../agents/mcp-launch.ts'
import { runCli } from '../../agents/run-cli.ts'
import { userEnvironment, type Environment } from '../../system/environment.ts'
import { homePaths } from '../../system/home.ts'
import { newSecret } from '../../system/ids.ts'

/** Well within what the shim waits for the core. */
const TRIAL_LIMIT_MS = 5000

export interface AgentLaunch {
  kind: AgentKind
  launch: string
  noProof?: string
  getsToolsLate?: boolean
  /** What it has to do without. */
  notice?: string
  /** The names of those that a later start would not have. Their values may be secrets, and are never saved. */
  ownVariables: string[]
}

export interface AgentPlan {
  argv: string[]
  /** Those of `argv` that are Callsign's. */
  flags: string[]
  added: Environment
  agent: AgentLaunch
}

export type AgentPlans = [AgentPlan, ...AgentPlan[]]

/**
 * The ways to start an agent, each with less of Callsign's than the one before, down to nothing. An old version, a policy
 * or the user's own config may refuse what is added, and that must not stop an agent that would start without it.
 */
export function planAgent(
  home: string,
  kind: AgentKind,
  settings: SettingValues,
  start: Omit<LaunchRequest, 'folder' | 'mcp'>,
): AgentPlans {
  const [adapter, label] = [ADAPTERS[kind], KIND_LABELS[kind]]
  const request = { ...start, folder: join(homePaths(home).run, kind) }
  const usual = userEnvironment(process.env)
  const ownVariables = Object.keys(start.env).filter(
    (key) => adapter.variables.test(key) && start.env[key] !== usual[key] && !adapter.configVariables.includes(key),
  )
  const planWith = ({ flags, env, noProof, getsToolsLate }: Integration, notice?: string): AgentPlan => {
    const launch = newSecret()
    return {
      argv: adapter.argv(request, flags),
      flags,
      added: { ...env, [LAUNCH_VARIABLE]: launch },
      agent: { kind, launch, noProof, getsToolsLate, notice, ownVariables },
    }
  }
  const bare = (noProof: string): AgentPlan => planWith({ flags: [], env: {}, noProof })
  try {
    const linked = adapter.integrate(request)
    const whole = settings.mcp.enabled ? adapter.integrate({ ...request, mcp: MCP_LAUNCH }) : linked
    const noTools = `${label} would not start with Callsign's MCP server, so it runs without it.`
    return [
      planWith(whole),
      ...(isDeepStrictEqual(whole, linked) ? [] : [planWith(linked, noTools)]),
      bare(`This version of ${label}, or a policy, rejects the flags that make it say which conversation this is.`),
    ]
  } catch (error) {
    return [bare(`Callsign could not set up its link to the agent: ${messageOf(error)}`)]
  }
}

/** For a launch that cannot be made twice: the first plan with whose flags the CLI runs a command that changes nothing. */
export async function firstAccepted(program: Omit<Command, 'args'>, [plan, ...rest]: AgentPlans): Promise<AgentPlan> {
  const signal = AbortSignal.timeout(TRIAL_LIMIT_MS)
  const run = { ...program, args: [], folder: program.cwd, signal }
  const { trial } = ADAPTERS[plan.agent.kind]
  let accepted = plan
  for (const next of rest) {
    if (!trial || accepted.flags.length === 0) break
    const printed = await runCli(run, [...accepted.flags, ...trial]).catch(() => undefined)
    // A slow wrapper says nothing of what the CLI accepts, and most accept everything.
    if (printed !== undefined || signal.aborted) break
    accepted = next
  }
  return accepted
}
