import { isInteractiveShell, isShellProgram, type JobProcess } from './job-processes.ts'

export interface TerminalJobs {
  /** The command that has the keyboard, unless that is a shell at its prompt. */
  front?: string
  suspended?: string
}

/** What runs on the terminal that `leaderPid` was started on. `isShell` says that it was started as an interactive shell. */
export function jobsOn(all: JobProcess[], leaderPid: number, isShell: boolean): TerminalJobs {
  const leader = all.find(({ pid }) => pid === leaderPid)
  const own = all.filter(({ terminal }) => terminal !== undefined && terminal === leader?.terminal)
  // A prompt's background workers are copies of the shell.
  const isPrompt = (one: JobProcess): boolean =>
    isInteractiveShell(one) || (isShell && isShellProgram(one) && one.words.join() === leader?.words.join())
  return {
    front: own.find((one) => one.group === one.frontGroup && !isPrompt(one))?.words.join(' '),
    suspended: own.find(({ state }) => state.startsWith('T'))?.words.join(' '),
  }
}
