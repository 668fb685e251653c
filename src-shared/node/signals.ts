import { execFile } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { systemCodeOf } from '../errors.ts'
import { treeEnding } from './platform.ts'

const TASKKILL_LIMIT_MS = 5000
/** How long a program has to save its work after the hang-up. */
export const HANG_UP_GRACE_MS = 3000
/** Most programs go at once, so the first checks come sooner. */
const HANG_UP_CHECK_MS = 25

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0)
    return true
  } catch (error) {
    return systemCodeOf(error) === 'EPERM'
  }
}

export function signalIfAlive(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal)
  } catch {
    // It has gone already, or it belongs to another user.
  }
}

/** Ends a process that was started detached, with all that it started. Windows has only the one way, whatever the signal. */
export async function endTree(pid: number, signal: NodeJS.Signals): Promise<void> {
  const ending = treeEnding(process.platform, pid, process.env)
  if ('group' in ending) return signalIfAlive(ending.group, signal)
  const options = { timeout: TASKKILL_LIMIT_MS, windowsHide: true }
  await promisify(execFile)(ending.file, ending.args, options).catch(() => signalIfAlive(pid, signal))
}

/** Hangs up on the processes that `running` lists, and kills those that it still lists after the grace. */
export async function hangUp(running: () => number[]): Promise<void> {
  const deadline = performance.now() + HANG_UP_GRACE_MS
  for (const pid of running()) signalIfAlive(pid, 'SIGHUP')
  for (let waitMs = 1; running().length > 0 && performance.now() < deadline; waitMs *= 2) {
    await sleep(Math.min(waitMs, HANG_UP_CHECK_MS))
  }
  for (const pid of running()) signalIfAlive(pid, 'SIGKILL')
}
