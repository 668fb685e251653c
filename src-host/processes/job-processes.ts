import { basename } from 'node:path'
import { ps } from './process-list.ts'

const SHELL = /^-?(sh|ash|bash|dash|zsh|fish|m?ksh|t?csh|nu|elvish|pwsh)$/
/** With any other argument a shell may be running a script. */
const PROMPT_FLAGS = /^( -[il]+| --(login|norc|noprofile)| --(rc|init-)file .+)*$/

/** A process, as job control sees it. */
export interface JobProcess {
  pid: number
  parent: number
  group: number
  /** The process group that has the keyboard of its terminal. */
  frontGroup: number
  /** Undefined once it has left its terminal, as by `setsid`. */
  terminal: string | undefined
  state: string
  words: string[]
}

/** All that have not exited. Undefined when the system does not say, as on Windows. */
export async function listJobProcesses(): Promise<JobProcess[] | undefined> {
  if (process.platform === 'win32') return undefined
  const columns = ['pid', 'ppid', 'pgid', 'tpgid', 'tty', 'state', 'args'].flatMap((name) => ['-o', `${name}=`])
  const listing = await ps(['-A', '-ww', ...columns]).catch(() => undefined)
  if (listing === undefined) return undefined
  return [...listing.matchAll(/^ *(\d+) +(\d+) +(\d+) +(-?\d+) +(\S+) +([^Z\s]\S*) +(.+)$/gm)].map(
    ([, pid, parent, group, frontGroup, terminal = '?', state = '', args = '']) => {
      const [program = '', ...rest] = args.trim().split(' ')
      return {
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        frontGroup: Number(frontGroup),
        terminal: terminal.startsWith('?') ? undefined : terminal,
        state,
        words: [basename(program), ...rest],
      }
    },
  )
}

/** By name, since `exec vim` keeps the shell's id. */
export function isShellProgram({ words: [name = ''] }: JobProcess): boolean {
  return SHELL.test(name)
}

export function isInteractiveShell(one: JobProcess): boolean {
  return isShellProgram(one) && PROMPT_FLAGS.test(['', ...one.words.slice(1)].join(' '))
}
