import { listJobProcesses, type JobProcess } from '../../src-host/processes/job-processes.ts'
import { jobsOn } from '../../src-host/processes/terminal-jobs.ts'
import { toTitle } from '../../src-shared/automatic-names.ts'
import { isAgentKind } from '../../src-shared/kinds.ts'
import { isInTurn, type Pane } from '../../src-shared/model.ts'
import { isShell } from '../sessions/terminal/exits.ts'
import type { Context, Operation } from './operation.ts'

const COMMAND_LENGTH = 48

const brief = (command: string): string => toTitle(command, COMMAND_LENGTH) ?? 'a program'

function doingOf({ panes, supervisor }: Context, pane: Pane, all: JobProcess[] | undefined): string | undefined {
  const { id, kind, state, pid } = pane
  if (isInTurn(state)) return state === 'blocked' ? 'needs you' : 'working'
  // One that is still waiting for its agent to start counts too.
  if (pane.unsent || (pid !== undefined && supervisor.pane(id).firstPrompt)) return 'has an unsent prompt'
  if (pid === undefined) return undefined
  if (supervisor.pane(id).setup) return 'running its set-up'
  const startedAsShell = isShell(panes.get(id))
  // An agent that is known to be at rest loses nothing, and can be resumed.
  const isAtRest = isAgentKind(kind) && state !== 'running'
  if (!all) return isAtRest || (startedAsShell && process.platform === 'win32') ? undefined : 'running'
  const { front, suspended } = jobsOn(all, pid, startedAsShell)
  if (front !== undefined && !isAtRest) return isAgentKind(kind) ? 'running' : `running ${brief(front)}`
  return suspended && `suspended ${brief(suspended)}`
}

/** Asked of the system as a pane is about to end, since nothing announces that a shell has started a job. */
export const busyPanes: Operation<'busyPanes'> = async (context) => {
  const processes = await listJobProcesses()
  const busy = context.views.workspace().panes.flatMap((pane) => {
    const doing = doingOf(context, pane, processes)
    return doing === undefined ? [] : { paneId: pane.id, title: pane.title, doing }
  })
  return { busy }
}
