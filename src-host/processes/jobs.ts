import { readFile } from 'node:fs/promises'
import { isAlive } from '../../src-shared/node/signals.ts'
import { ps } from './process-list.ts'

interface JobStatus {
  state: string
  group: string
  terminal: string
  /** The process group that has the keyboard of its terminal. */
  frontGroup: string
}

async function statusOf(pid: number): Promise<JobStatus> {
  if (process.platform === 'linux') {
    const stat = await readFile(`/proc/${pid}/stat`, 'utf8')
    // The name before these is in brackets, and can hold anything.
    const [state = '', , group = '', , terminal = '', frontGroup = ''] = stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ')
    return { state, group, terminal, frontGroup }
  }
  const args = ['-o', 'state=', '-o', 'pgid=', '-o', 'tpgid=', '-o', 'tty=', '-p', String(pid)]
  const [state = '', group = '', frontGroup = '', terminal = ''] = (await ps(args)).trim().split(/\s+/)
  return { state, group, terminal, frontGroup }
}

/** Whether a process has the keyboard of that shell's terminal. Undefined when the system does not say. */
export async function placeOf(pid: number, shellPid: number): Promise<'front' | 'behind' | 'gone' | undefined> {
  // A shell that is ending takes its agent with it, and that must not look like a return to the prompt.
  const [job, shell] = await Promise.all([pid, shellPid].map((id) => statusOf(id).catch(() => undefined)))
  if (!shell || shell.state.startsWith('Z')) return undefined
  if (!job) return isAlive(pid) ? undefined : 'gone'
  if (job.state.startsWith('Z') || job.terminal !== shell.terminal) return 'gone'
  return job.group === shell.frontGroup ? 'front' : 'behind'
}
