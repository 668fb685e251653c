import { ADAPTERS, configOf } from '../agents/adapters.ts'
import { opensConversation, reusableArguments } from '../agents/flags.ts'
import { firstAccepted, planAgent } from '../sessions/launch/agent-plans.ts'
import { ownEnvironment, withReplaced } from '../system/environment.ts'
import { findProgram } from '../system/programs.ts'
import type { Operation } from './operation.ts'

/** A shell is about to run an agent. With no `launch` in the answer, it runs as it was typed and claims nothing. */
export const announceAgent: Operation<'announceAgent'> = async (context, { kind, pid, args, cwd, env: typedEnv }) => {
  const { home, caller, panes, supervisor, signal } = context
  const { command, flagRules } = ADAPTERS[kind]
  const shell = caller !== undefined && panes.find(caller) ? supervisor.pane(caller).typedAgents : undefined
  if (!shell || !opensConversation(args, flagRules) || !(await shell.admits(pid))) return {}

  const env = ownEnvironment(typedEnv)
  const file = findProgram(command, cwd, env, '')
  const plans = planAgent(home, kind, context.settings.read(), { args, cwd, env })
  const { argv, added, agent } = await firstAccepted({ file, cwd, env }, plans)
  const setup = { args: reusableArguments(args, flagRules), env: configOf(kind, env) }
  // What a function, an `export` or direnv has added since the shell started.
  const extra = Object.keys(env).filter((key) => !(key in shell.startedWith || key in setup.env))
  const ownVariables = [...new Set([...agent.ownVariables, ...extra])]
  const isTaken = await shell.take({ ...agent, ownVariables, pid, file, cwd, env, setup }, signal)
  return isTaken ? { launch: { args: argv, env: withReplaced(env, added) } } : {}
}
