import { execFile } from 'node:child_process'
import { promisify } from 'node:util'

const PS_LIMIT_MS = 2000

export interface Listed {
  pid: number
  parent: number
  /** With its start time, since an id alone may have passed to another process by the time the pane closes. */
  key: string
}

export async function ps(args: string[]): Promise<string> {
  return (await promisify(execFile)('ps', args, { timeout: PS_LIMIT_MS, maxBuffer: Infinity })).stdout
}

/** Empty where there is no `ps`, as on Windows. */
export async function listProcesses(): Promise<Listed[]> {
  if (process.platform === 'win32') return []
  const listing = await ps(['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'lstart=']).catch(() => '')
  return [...listing.matchAll(/^ *(\d+) +(\d+) +(.+)$/gm)].map(([, pid, parent, started]) => {
    return { pid: Number(pid), parent: Number(parent), key: `${pid} ${started}` }
  })
}

export function withDescendants(all: Listed[], isRoot: (listed: Listed) => boolean): Listed[] {
  const found = new Set(all.filter(isRoot))
  for (const { pid } of found) for (const listed of all) if (listed.parent === pid) found.add(listed)
  return [...found]
}
