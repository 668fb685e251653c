import { listProcesses, withDescendants, type ListedProcess } from '../../../src-host/processes/process-table.ts'
import { pidsWithVariable } from '../../system/process-variables.ts'

/**
 * The command lines of what an agent has run that is running still. Undefined when the system does not say. Each agent
 * gives a command a process session of its own, which its MCP and language servers do not get. What such a command has
 * left behind, as by `&`, is known only by the pane's variable.
 */
export async function runningCommands(paneId: string, agentPid: number): Promise<string[] | undefined> {
  const [all, marked] = await Promise.all([listProcesses(), pidsWithVariable('CALLSIGN_PANE', paneId)])
  const agent = all?.find(({ pid }) => pid === agentPid)
  if (!all || !agent || !marked) return undefined
  const own = withDescendants(all, [agent])
  // A core can have been started from one of its own panes.
  const isCallsign = ({ pid }: ListedProcess): boolean => pid === process.pid || pid === agent.parent
  const accountedFor = new Set(withDescendants(all, all.filter(isCallsign)))
  const leftBehind = all.filter((one) => marked.includes(one.pid) && !accountedFor.has(one))
  const commands = withDescendants(
    all,
    own.filter((one) => one !== agent && one.leadsSession),
  )
  // The innermost says the most, since a shell stands around it.
  return [...commands.toReversed(), ...leftBehind].map(({ words }) => words.join(' '))
}
