import { toTitle } from '../../../src-shared/automatic-names.ts'
import { isInTurn } from '../../../src-shared/model.ts'
import { agentIn } from '../../panes/content.ts'
import { unsentIn } from '../../panes/pane-progress.ts'
import type { PaneScope } from './scope.ts'

const COMMAND_LENGTH = 48

const brief = (command: string): string => toTitle(command, COMMAND_LENGTH) ?? 'a program'

/** Asked of the system as a pane is about to end, since nothing announces that a shell has started a job. */
export async function busyWith({ paneId, state: { now }, terminal, records }: PaneScope): Promise<string | undefined> {
  if (isInTurn(now.state)) return now.state === 'blocked' ? 'needs you' : 'working'
  // One that is still waiting for its agent to start counts too.
  if (unsentIn(now) || (terminal.process && now.firstPrompt)) return 'has an unsent prompt'
  if (!terminal.process || now.state === 'asleep') return undefined
  if (now.setup) return 'running its set-up'
  const { content } = records.panes.get(paneId)
  const isAgent = agentIn(content) !== undefined
  const isShell = content.type === 'shell' && !isAgent
  // An agent that is known to be at rest loses nothing, and can be resumed.
  const isAtRest = isAgent && now.state !== 'running'
  const jobs = await terminal.host.jobs(terminal.id, isShell)
  if (!jobs) return isAtRest || (isShell && process.platform === 'win32') ? undefined : 'running'
  if (jobs.front !== undefined && !isAtRest) return isAgent ? 'running' : `running ${brief(jobs.front)}`
  return jobs.suspended && `suspended ${brief(jobs.suspended)}`
}
