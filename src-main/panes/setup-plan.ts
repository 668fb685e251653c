import { homePaths } from '../home.ts'
import { paneEnvironment } from '../terminals/environment.ts'
import { planLaunch, type LaunchIntent, type LaunchPlan } from './launch-plan.ts'

export interface Setup {
  command: string
  /** The new worktree. */
  cwd: string
  /** The checkout that it was made from. */
  source: string
}

/** The user's command is shown as text, and then run. */
const SHOW_AND_RUN = String.raw`printf '\033[2m%s\033[0m\n' "$0" && exec /bin/sh -ec "$0"`

/** The plan of a new pane: its set-up command if it has one, and else its own program. */
export function withSetup(home: string, launch: LaunchIntent, setup: Setup | undefined): LaunchPlan {
  if (!setup) return planLaunch(home, launch)
  const { command, cwd, source } = setup
  const pane = { id: launch.paneId, home, bin: homePaths(home).bin }
  const env = paneEnvironment(launch.env, pane, { CALLSIGN_CHECKOUT: source })
  const [file, ...args] =
    process.platform === 'win32'
      ? (['powershell.exe', '-NoLogo', '-Command', command] as const)
      : (['/bin/sh', '-c', SHOW_AND_RUN, command] as const)
  return { command: { file, args, cwd, env }, afterSetup: launch }
}
