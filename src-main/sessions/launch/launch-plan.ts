import type { Command } from '../../../src-host/host.ts'
import { ADAPTERS } from '../../agents/adapters.ts'
import { opensConversation, withoutFolder } from '../../agents/flags.ts'
import { paneEnvironment, type Environment } from '../../system/environment.ts'
import { homePaths } from '../../system/home.ts'
import { setupInvocation } from '../../system/platform/shells.ts'
import { shellFacts, shellOf } from '../../system/programs.ts'
import type { Setup } from '../../worktrees/setup.ts'
import { planAgent, type AgentLaunch, type AgentPlan } from './agent-plans.ts'
import { requireLaunchable, type LaunchIntent } from './launch-intent.ts'
import { argumentsFor } from './programs.ts'
import { withShellHooks } from './shell-hooks.ts'

export interface LaunchPlan {
  command: Command
  launch?: AgentLaunch
  /** It is a shell, into which agents can be typed. */
  isShell?: boolean
  /** When this is a set-up command: that, and the pane's own program, which comes after it. */
  setup?: { run: Setup; next: LaunchIntent }
  /** With less of what Callsign adds, for an agent that fails to start. */
  fallback?: () => LaunchPlan
  /** It may do its work with no screen, so it is only run again if it complains of one of these. */
  headlessFlags?: string[]
}

/** Works out the command, or throws why there is none. Nothing is started. */
export function planLaunch(home: string, intent: LaunchIntent, setup?: Setup): LaunchPlan {
  const { paneId, content, cwd, env, resumeId, port, settings } = intent
  const envWith = (added: Environment, firstOnPath?: string[]): Environment =>
    paneEnvironment(env, { id: paneId, home, bin: homePaths(home).bin, port }, added, firstOnPath)
  if (setup) {
    const setupEnv = envWith({ CALLSIGN_CHECKOUT: setup.source })
    const { file, args } = setupInvocation(process.platform, setup.command, shellFacts(setupEnv))
    return { command: { file, args, cwd: setup.cwd, env: setupEnv }, setup: { run: setup, next: intent } }
  }

  const file = requireLaunchable(intent)
  switch (content.type) {
    case 'command':
      return { command: { file, args: content.argv.slice(1), cwd, env: envWith({}) } }
    case 'shell': {
      const { args, added, firstOnPath } = withShellHooks(home, file, shellOf(settings.shell, env).args, env)
      return { command: { file, args, cwd, env: envWith(added, firstOnPath) }, isShell: true }
    }
    case 'agent': {
      const { flagRules, identity, chat } = ADAPTERS[content.agent]
      const usual = argumentsFor(settings, content.agent, content.args, resumeId !== undefined)
      const all = (intent.choices && chat?.withChoices(usual, intent.choices)) ?? usual
      const moving = (intent.hasMoved && identity?.resumeIn?.(cwd)) || []
      const args = resumeId === undefined ? all : [...withoutFolder(all, flagRules), ...moving]
      const isHeadless = !opensConversation(args, flagRules)
      const planOf = ({ argv, flags, added, launch, lesser }: AgentPlan): LaunchPlan => ({
        command: { file, args: argv, cwd, env: envWith(added) },
        launch,
        fallback: lesser && (() => planOf(lesser())),
        headlessFlags: isHeadless ? flags.flatMap((flag) => /^--?[\w-]+/.exec(flag) ?? []) : undefined,
      })
      return planOf(planAgent(home, content.agent, settings, { args, resumeId, cwd, env }, intent.mcpPort))
    }
  }
}
