import { basename } from 'node:path'
import { ps } from './process-list.ts'

const SHELL = /^-?(sh|ash|bash|dash|zsh|fish|m?ksh|t?csh|nu|elvish|pwsh)$/
/** With any other argument a shell may be running a script. */
const PROMPT_FLAG = /^(-[il]+|--(login|norc|noprofile))$/

export interface TerminalProcess {
  pid: number
  group: number
  /** The process group that has the keyboard of its terminal. */
  frontGroup: number
  state: string
  words: string[]
}

export interface TerminalJobs {
  /** The command that has the keyboard, unless that is a shell at its prompt. */
  front?: string
  suspended?: string
}

/** Undefined when the system does not say, as on Windows. */
export async function listTerminalProcesses(): Promise<TerminalProcess[] | undefined> {
  if (process.platform === 'win32') return undefined
  const columns = ['pid', 'pgid', 'tpgid', 'state', 'args'].flatMap((name) => ['-o', `${name}=`])
  const listing = await ps(['-A', '-ww', ...columns]).catch(() => undefined)
  if (listing === undefined) return undefined
  return [...listing.matchAll(/^ *(\d+) +(\d+) +([1-9]\d*) +([^Z\s]\S*) +(.+)$/gm)].map(
    ([, pid, group, frontGroup, state = '', args = '']) => {
      const [program = '', ...rest] = args.trim().split(' ')
      const words = [basename(program), ...rest]
      return { pid: Number(pid), group: Number(group), frontGroup: Number(frontGroup), state, words }
    },
  )
}

/** What runs on the terminal that `leaderPid` was started on. `isShell` says that it was started as an interactive shell. */
export function jobsOn(all: TerminalProcess[], leaderPid: number, isShell: boolean): TerminalJobs {
  const leader = all.find(({ pid }) => pid === leaderPid)
  const own = all.filter(({ frontGroup }) => frontGroup === leader?.frontGroup)
  // By name, since `exec vim` keeps the shell's id. A prompt's background workers are copies of the shell.
  const isPrompt = ({ words: [name = '', ...args] }: TerminalProcess): boolean =>
    SHELL.test(name) &&
    ((isShell && args.join() === leader?.words.slice(1).join()) || args.every((arg) => PROMPT_FLAG.test(arg)))
  return {
    front: own.find((one) => one.group === one.frontGroup && !isPrompt(one))?.words.join(' '),
    suspended: own.find(({ state }) => state.startsWith('T'))?.words.join(' '),
  }
}
