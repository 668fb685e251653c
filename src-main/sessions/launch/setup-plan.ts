import { paneEnvironment } from '../../system/environment.ts'
import { homePaths } from '../../system/home.ts'
import { setupInvocation } from '../../system/platform/shells.ts'
import { shellFacts } from '../../system/programs.ts'
import type { Setup } from '../../worktrees/setup.ts'
import { planLaunch, type LaunchIntent, type LaunchPlan } from './launch-plan.ts'

/** The plan of a new pane: its set-up command if it has one, and else its own program. */
export function withSetup(home: string, launch: LaunchIntent, setup: Setup | undefined): LaunchPlan {
  if (!setup) return planLaunch(home, launch)
  const { command, cwd, source } = setup
  const pane = { id: launch.paneId, home, bin: homePaths(home).bin }
  const env = paneEnvironment(launch.env, pane, { CALLSIGN_CHECKOUT: source })
  const { file, args } = setupInvocation(process.platform, command, shellFacts(env))
  return { command: { file, args, cwd, env }, setup: { run: setup, next: launch } }
}
