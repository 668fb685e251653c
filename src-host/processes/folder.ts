import { execFile } from 'node:child_process'
import { readlink } from 'node:fs/promises'
import { promisify } from 'node:util'

const LSOF_LIMIT_MS = 2000

/** A process's working folder. Undefined when it has ended or the folder has gone, and on Windows, which does not say. */
export async function folderOf(pid: number): Promise<string | undefined> {
  try {
    if (process.platform === 'linux') {
      const path = await readlink(`/proc/${pid}/cwd`)
      return path.endsWith(' (deleted)') ? undefined : path
    }
    if (process.platform !== 'darwin') return undefined
    const args = ['-a', '-p', String(pid), '-d', 'cwd', '-Fn']
    // In any other locale it escapes what is not ASCII.
    const options = { timeout: LSOF_LIMIT_MS, env: { LC_ALL: 'en_US.UTF-8' } }
    return /^n(\/.*)$/m.exec((await promisify(execFile)('/usr/sbin/lsof', args, options)).stdout)?.[1]
  } catch {
    return undefined
  }
}
