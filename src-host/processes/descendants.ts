import { frontJob, placeOf, type Leader } from './jobs.ts'
import { listProcesses, withDescendants } from './process-table.ts'

/** What a terminal's processes have started, and which of those end with the terminal. */
export class Descendants {
  /** The keys of those that were noted, since nothing leads to them once their parent has exited. */
  #noted = new Set<string>()
  #noting: Promise<void> | undefined

  /** `pid` counts only if it is `leader` or lies under it. One that has ended may have passed its id on. */
  note(leader: number, pid: number): void {
    this.#noting = listProcesses().then((all) => {
      if (!all) return
      const own = withDescendants(
        all,
        all.filter((process) => process.pid === leader),
      )
      const isOwn = own.some((process) => process.pid === pid)
      const roots = all.filter(({ parent, key }) => (isOwn && parent === pid) || this.#noted.has(key))
      this.#noted = new Set(withDescendants(all, roots).map(({ key }) => key))
    })
  }

  /** The ids of the job in front, of each of `trees` whole, and of the noted ones that still run. */
  async toEnd(leader: Leader | undefined, trees: number[]): Promise<number[]> {
    await this.#noting
    if (trees.length === 0 && this.#noted.size === 0 && (!leader || (await isKnownToBeAtPrompt(leader)))) return []
    const all = (await listProcesses()) ?? []
    const roots = all.filter(({ pid, key }) => trees.includes(pid) || this.#noted.has(key))
    const found = new Set([...withDescendants(all, roots), ...(leader ? frontJob(all, leader) : [])])
    return [...found].map(({ pid }) => pid).filter((pid) => pid !== leader?.pid)
  }
}

/** Most terminals are closed so, and Linux can say it for a small part of the cost of `ps`. */
async function isKnownToBeAtPrompt({ pid, isShell }: Leader): Promise<boolean> {
  return isShell && process.platform === 'linux' && (await placeOf(pid, pid)) === 'front'
}
