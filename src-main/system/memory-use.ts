import { readFile } from 'node:fs/promises'
import { withDescendants } from '../../src-host/processes/process-table.ts'
import type { Measure, MemoryUse } from '../../src-shared/memory.ts'
import type { Platform } from '../../src-shared/node/platform.ts'
import type { SystemProcess } from './process-list.ts'

/** Only Linux says what share each process has of the pages that several use. */
export function measureOn(platform: Platform): Measure {
  return platform === 'linux' ? 'pss' : platform === 'win32' ? 'workingSet' : 'rss'
}

/** Undefined for another user's process, as under sudo. One that has ended since it was listed uses nothing. */
async function proportionalBytes({ pid }: SystemProcess): Promise<number | undefined> {
  try {
    const [, kib] = /^Pss: +(\d+) kB$/m.exec(await readFile(`/proc/${pid}/smaps_rollup`, 'latin1')) ?? []
    return kib === undefined ? undefined : Number(kib) * 1024
  } catch {
    const hasEnded = await readFile(`/proc/${pid}/statm`, 'latin1').then(
      (pages) => pages.startsWith('0 '),
      () => true,
    )
    return hasEnded ? 0 : undefined
  }
}

/** What the processes of one listing use. Each is counted once, under the nearest of `roots`. */
export class MemoryReading {
  readonly #all: SystemProcess[]
  readonly #roots: Set<number | undefined>
  readonly #measure: Measure

  constructor(all: SystemProcess[], roots: (number | undefined)[], measure: Measure) {
    this.#all = all
    this.#roots = new Set(roots)
    this.#measure = measure
  }

  /** A process and all that it has started. */
  ofTree(pid: number | undefined): Promise<MemoryUse> {
    return this.#sum(pid, () => true)
  }

  /** A process and its helpers, such as Electron's renderers, and not an editor or a browser that it has opened. */
  ofProgram(pid: number | undefined): Promise<MemoryUse> {
    return this.#sum(pid, (child, root) => child.name.startsWith(root.name))
  }

  async #sum(
    pid: number | undefined,
    belongs: (child: SystemProcess, root: SystemProcess) => boolean,
  ): Promise<MemoryUse> {
    const root = this.#all.find((one) => one.pid === pid)
    if (!root) return {}
    const tree = withDescendants(this.#all, [root], (child) => !this.#roots.has(child.pid) && belongs(child, root))
    const sizes =
      this.#measure === 'pss'
        ? await Promise.all(tree.map(proportionalBytes))
        : tree.map(({ residentBytes }) => residentBytes)
    const known = sizes.filter((bytes) => bytes !== undefined)
    const processes = tree.length
    if (known.length === 0) return { processes }
    return {
      bytes: known.reduce((sum, bytes) => sum + bytes),
      processes,
      atLeast: known.length < processes || undefined,
    }
  }
}
