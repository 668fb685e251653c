import { readFile } from 'node:fs/promises'
import { isAlive } from '../../src-shared/node/signals.ts'

/** How `claude --worktree` locks the worktree that it makes. It leaves the lock behind when it is killed or hung up on. */
const CLAUDE_LOCK = /^claude (?:agent|session) .+ \(pid (\d{1,9})(?: start (.+))?\)$/
/** In /proc/PID/stat, counting from the field after the program's name. */
const START_TIME_FIELD = 19

/** The process that a lock is for, if it names one. */
export function lockHolder(reason: string | undefined): number | undefined {
  const pid = CLAUDE_LOCK.exec(reason ?? '')?.[1]
  return pid === undefined ? undefined : Number(pid)
}

/** Whether the lock is for a process that has ended. Only Linux says that another has been given its id since. */
export async function isAbandoned(reason: string | undefined): Promise<boolean> {
  const [, pid, start = ''] = CLAUDE_LOCK.exec(reason ?? '') ?? []
  if (pid === undefined) return false
  if (!isAlive(Number(pid))) return true
  const stat = /^\d+$/.test(start) ? await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => undefined) : undefined
  return stat !== undefined && stat.slice(stat.lastIndexOf(')') + 2).split(' ')[START_TIME_FIELD] !== start
}
