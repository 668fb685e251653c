import { appendFileSync, existsSync, renameSync, statSync } from 'node:fs'
import { messageOf, systemCodeOf, toFailure } from '../../src-shared/errors.ts'

const ROTATE_AT_BYTES = 1024 * 1024
const OLDER_FILES = 3
const MAX_MESSAGE_LENGTH = 400
const MAX_FRAMES = 8

/** Ids, kinds, codes and counts. Never a name, a prompt, an argument or a variable. */
type Facts = Record<string, string | number | string[] | undefined>

let logFile: string | undefined

/** Until this is called, and while the file cannot be written, faults go to stderr. */
export function logTo(path: string): void {
  logFile = path
}

export function log(event: string, facts: Facts = {}): void {
  write('info', event, facts)
}

/** For a failure that no caller is waiting to hear of. */
export function logError(doing: string, error: unknown): void {
  const stack = error instanceof Error ? (error.stack ?? '').replace(error.message, '') : ''
  write('error', 'fault', {
    doing,
    code: systemCodeOf(error) ?? toFailure(error).code,
    message: withoutContent(messageOf(error)),
    stack: stack.match(/(?<=^ +at ).*/gm)?.slice(0, MAX_FRAMES),
  })
}

/** A message may quote what it failed on, or go on with a program's output. */
function withoutContent(message: string): string {
  const [firstLine = ''] = message.replace(/"[^]*"/, '"…"').split('\n')
  return firstLine.replace(/[\w-]{32,}/g, '…').slice(0, MAX_MESSAGE_LENGTH)
}

/** Moves a file that has grown large out of the way, and drops the oldest. */
export function rotate(path: string): void {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) < ROTATE_AT_BYTES) return
  for (let age = OLDER_FILES; age > 0; age--) {
    const newer = age === 1 ? path : `${path}.${age - 1}`
    if (existsSync(newer)) renameSync(newer, `${path}.${age}`)
  }
}

/** Written at once, since the process may be about to end. */
function write(level: 'info' | 'error', event: string, facts: Facts): void {
  const line = JSON.stringify({ time: new Date().toISOString(), level, pid: process.pid, event, ...facts })
  const isSaved = logFile !== undefined && append(logFile, line)
  if (level === 'error' && (!isSaved || process.stderr.isTTY)) console.error(line)
}

function append(path: string, line: string): boolean {
  try {
    rotate(path)
    appendFileSync(path, `${line}\n`, { mode: 0o600 })
    return true
  } catch {
    return false
  }
}
