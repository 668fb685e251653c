import type { JobPlace, TerminalJobs } from '../host.ts'
import { jobStatusOf, withDescendants, type ListedProcess } from './process-table.ts'

const SHELL = /^-?(sh|ash|bash|dash|zsh|fish|m?ksh|t?csh|nu|elvish|pwsh)$/
/** With any other argument a shell may be running a script. */
const PROMPT_FLAGS = /^( -[il]+| --(login|norc|noprofile)| --(rc|init-)file .+)*$/

/** The process that a terminal was started with. */
export interface Leader {
  pid: number
  /** It was started as an interactive shell. */
  isShell: boolean
}

/**
 * By name, since `exec vim` keeps the shell's id. The terminal's `ownShell` counts whatever its arguments are, and so do
 * its copies, which are a prompt's background workers.
 */
function isInteractiveShell({ words }: ListedProcess, ownShell: ListedProcess | undefined): boolean {
  const [name = '', ...args] = words
  return SHELL.test(name) && (PROMPT_FLAGS.test(['', ...args].join(' ')) || words.join() === ownShell?.words.join())
}

export function jobsOn(all: ListedProcess[], { pid, isShell }: Leader): TerminalJobs {
  const leader = all.find((one) => one.pid === pid)
  const own = all.filter(({ terminal }) => terminal !== undefined && terminal === leader?.terminal)
  const ownShell = isShell ? leader : undefined
  return {
    front: own.find((one) => one.group === one.frontGroup && !isInteractiveShell(one, ownShell))?.words.join(' '),
    suspended: own.find(({ isSuspended }) => isSuspended)?.words.join(' '),
  }
}

/**
 * The job that has the keyboard, with all that it started, in whatever group or session. Two things are no part of it.
 * The jobs of an interactive shell are that shell's to hang up on, and it spares what the user detached. A server of
 * other terminals, such as GNU Screen's, is there to outlive this one.
 */
export function frontJob(all: ListedProcess[], { pid, isShell }: Leader): ListedProcess[] {
  const leader = all.find((one) => one.pid === pid)
  if (leader?.terminal === undefined) return []
  const ownShell = isShell ? leader : undefined
  // The user's shell may be one whose name is not known here.
  const ownsItsJobs = (one: ListedProcess): boolean => one === ownShell || isInteractiveShell(one, ownShell)
  const isElsewhere = ({ terminal }: ListedProcess): boolean => terminal !== undefined && terminal !== leader.terminal
  const servesTerminals = (one: ListedProcess): boolean =>
    one.terminal === undefined && all.some((child) => child.parent === one.pid && isElsewhere(child))

  const front = all.filter(({ group }) => group === leader.frontGroup)
  if (front.some((one) => one.pid === one.group && ownsItsJobs(one))) return []
  return withDescendants(all, front, (child, parent) => !ownsItsJobs(parent) && !servesTerminals(child))
}

/** Whether a process has the keyboard of the leader's terminal. Undefined when the system does not say. */
export async function placeOf(pid: number, leaderPid: number): Promise<JobPlace | undefined> {
  const [job, leader] = await Promise.all([jobStatusOf(pid), jobStatusOf(leaderPid)])
  // A shell that is ending takes its agent with it, and that must not look like a return to the prompt.
  if (!job || !leader || leader === 'gone') return undefined
  if (job === 'gone' || job.terminal !== leader.terminal) return 'gone'
  return job.group === leader.frontGroup ? 'front' : 'behind'
}
