import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { hangUp, isAlive } from './processes.ts'

const PS_LIMIT_MS = 2000

interface Listed {
  pid: number
  parent: number
  /** With its start time, since an id alone may have passed to another process by the time the pane closes. */
  key: string
}

async function listProcesses(): Promise<Listed[]> {
  if (process.platform === 'win32') return []
  const options = { timeout: PS_LIMIT_MS, maxBuffer: Infinity }
  const listing = promisify(execFile)('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'lstart='], options)
  const { stdout } = await listing.catch(() => ({ stdout: '' }))
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(.+)$/gm)].map(([, pid, parent, started]) => {
    return { pid: Number(pid), parent: Number(parent), key: `${pid} ${started}` }
  })
}

function withDescendants(all: Listed[], isRoot: (listed: Listed) => boolean): Listed[] {
  const found = new Set(all.filter(isRoot))
  for (const { pid } of found) for (const listed of all) if (listed.parent === pid) found.add(listed)
  return [...found]
}

/** What a pane's agents have started. Once an agent has exited nothing leads to these, so they are noted while it runs. */
export class Helpers {
  #known = new Set<string>()
  #noting: Promise<void> = Promise.resolve()

  note(agentPid: number): void {
    this.#noting = this.#noting.then(async () => {
      const all = await listProcesses()
      if (all.length === 0) return
      const own = withDescendants(all, ({ parent, key }) => parent === agentPid || this.#known.has(key))
      this.#known = new Set(own.map(({ key }) => key))
    })
  }

  /** Hangs up on those that still run, and kills what ignores that. */
  async end(): Promise<void> {
    await this.#noting
    if (this.#known.size === 0) return
    const pids = withDescendants(await listProcesses(), ({ key }) => this.#known.has(key)).map(({ pid }) => pid)
    await hangUp(() => pids.filter(isAlive))
  }
}
