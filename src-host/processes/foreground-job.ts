import { isInteractiveShell, listJobProcesses, type JobProcess } from './job-processes.ts'

/**
 * The job that has the keyboard of a pane's terminal, with all that it started, in whatever group or session. Two things
 * are no part of it. The jobs of an interactive shell are that shell's to hang up on, and it spares what the user
 * detached. A server of other terminals, such as GNU Screen's, is there to outlive this one.
 */
export async function foregroundJob(leaderPid: number, leaderIsShell: boolean): Promise<number[]> {
  const all = (await listJobProcesses()) ?? []
  const leader = all.find(({ pid }) => pid === leaderPid)
  if (leader?.terminal === undefined) return []
  const childrenOf = ({ pid }: JobProcess): JobProcess[] => all.filter(({ parent }) => parent === pid)
  const isShell = (member: JobProcess): boolean => (member === leader && leaderIsShell) || isInteractiveShell(member)
  const isElsewhere = ({ terminal }: JobProcess): boolean => terminal !== undefined && terminal !== leader.terminal
  const servesTerminals = (member: JobProcess): boolean =>
    member.terminal === undefined && childrenOf(member).some(isElsewhere)

  const front = all.filter(({ group }) => group === leader.frontGroup)
  const isAtPrompt = front.some((member) => member.pid === member.group && isShell(member))
  const job = new Set(isAtPrompt ? [] : front)
  for (const member of job) {
    if (!isShell(member)) for (const child of childrenOf(member)) if (!servesTerminals(child)) job.add(child)
  }
  return [...job].map(({ pid }) => pid)
}
