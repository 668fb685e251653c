import { execFile } from 'node:child_process'
import { readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { promisify } from 'node:util'
import pLimit from 'p-limit'
import { isAlive } from '../../src-shared/node/signals.ts'

const PS_LIMIT_MS = 2000
const COLUMNS = ['lstart', 'pid', 'ppid', 'pgid', 'tpgid', 'tty', 'stat', 'args']
/** The start time is in the locale's own form, so it is all that comes before four numbers and a terminal. */
const ROW = /^(.+?) +(\d+) +(\d+) +(\d+) +(-?\d+) +([^\d\s-]\S*) +(\S+) +(.+)$/gm

/** A process, as job control sees it. */
export interface JobStatus {
  group: number
  /** The process group that has the keyboard of its terminal. */
  frontGroup: number
  /** Undefined once it has left its terminal, as by `setsid`. */
  terminal: string | undefined
}

export interface ListedProcess extends JobStatus {
  pid: number
  parent: number
  /** With its start time, since an id alone may pass to another process. */
  key: string
  isSuspended: boolean
  leadsSession: boolean
  /** Its command line, with no folder before the program. */
  words: string[]
}

async function runPs(): Promise<ListedProcess[]> {
  const args = ['-A', '-ww', ...COLUMNS.flatMap((name) => ['-o', `${name}=`])]
  const { stdout } = await promisify(execFile)('ps', args, { timeout: PS_LIMIT_MS, maxBuffer: Infinity })
  return [...stdout.matchAll(ROW)].flatMap((row) => {
    const [, startedAt, pid, parent, group, frontGroup, terminal = '?', state = '', command = ''] = row
    if (state.startsWith('Z')) return []
    const [program = '', ...rest] = command.trim().split(' ')
    return {
      pid: Number(pid),
      parent: Number(parent),
      key: `${pid} ${startedAt}`,
      group: Number(group),
      frontGroup: Number(frontGroup),
      terminal: terminal.startsWith('?') ? undefined : terminal,
      isSuspended: state.startsWith('T'),
      leadsSession: state.includes('s'),
      words: [basename(program), ...rest],
    }
  })
}

const oneAtATime = pLimit(1)
let nextListing: Promise<ListedProcess[] | undefined> | undefined

/**
 * All that have not exited. Undefined when the system does not say, as on Windows. Callers share a `ps` that has yet to
 * start, and never one that is running, which could miss what they have just seen happen.
 */
export async function listProcesses(): Promise<ListedProcess[] | undefined> {
  if (process.platform === 'win32') return undefined
  return (nextListing ??= oneAtATime(async () => {
    await nextTurn()
    nextListing = undefined
    return runPs().catch(() => undefined)
  }))
}

/** Undefined when the system does not say. On Linux it needs no `ps`. */
export async function jobStatusOf(pid: number): Promise<JobStatus | 'gone' | undefined> {
  if (process.platform !== 'linux') {
    const all = await listProcesses()
    return all && (all.find((one) => one.pid === pid) ?? 'gone')
  }
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => undefined)
  if (stat === undefined) return isAlive(pid) ? undefined : 'gone'
  // The name before these is in brackets, and can hold anything.
  const [state, , group, , terminal, frontGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  if (state === 'Z') return 'gone'
  return { group: Number(group), frontGroup: Number(frontGroup), terminal: terminal === '0' ? undefined : terminal }
}

/** `roots`, with all that they started. A child that `follows` turns down is left out, with all that it started. */
export function withDescendants<Listed extends Pick<ListedProcess, 'pid' | 'parent'>>(
  all: Listed[],
  roots: Listed[],
  follows: (child: Listed, parent: Listed) => boolean = () => true,
): Listed[] {
  const found = new Set(roots)
  for (const parent of found) {
    for (const child of all) if (child.parent === parent.pid && follows(child, parent)) found.add(child)
  }
  return [...found]
}
