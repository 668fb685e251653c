import { execFile } from 'node:child_process'
import { readdir, readFile } from 'node:fs/promises'
import { promisify } from 'node:util'

const PS_LIMIT_MS = 2000

async function onLinux(entry: string): Promise<number[]> {
  const found: number[] = []
  for (const pid of (await readdir('/proc')).map(Number).filter(Number.isInteger)) {
    // It may be another user's, or have just ended.
    const variables = await readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '')
    if (variables.split('\0').includes(entry)) found.push(pid)
  }
  return found
}

async function onMac(entry: string): Promise<number[]> {
  const options = { timeout: PS_LIMIT_MS, maxBuffer: Infinity }
  const { stdout } = await promisify(execFile)('ps', ['-x', '-E', '-ww', '-o', 'pid=', '-o', 'command='], options)
  return stdout.split('\n').flatMap((row) => (row.split(' ').includes(entry) ? Number.parseInt(row) : []))
}

/** The user's processes that were started with this value, which has no spaces. Undefined when the system does not say. */
export async function pidsWithVariable(name: string, value: string): Promise<number[] | undefined> {
  const find = process.platform === 'linux' ? onLinux : process.platform === 'darwin' ? onMac : undefined
  return find?.(`${name}=${value}`).catch(() => undefined)
}
