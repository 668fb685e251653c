import { hangUp, isAlive } from '../../src-shared/node/signals.ts'
import { listProcesses, withDescendants } from './process-list.ts'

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
