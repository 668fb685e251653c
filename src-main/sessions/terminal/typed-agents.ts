import { placeOf } from '../../../src-host/processes/jobs.ts'
import type { PtyProcess } from '../../../src-host/ptys/pty-process.ts'
import { isAlive } from '../../../src-shared/node/signals.ts'
import type { Records } from '../../panes/records.ts'
import { enterAgent, leaveAgent, type ShellAgent } from '../../panes/shell-agents.ts'
import type { Environment } from '../../system/environment.ts'
import { logError } from '../../system/log.ts'
import type { AgentLaunch } from '../launch/agent-plans.ts'
import type { Followed, Launches } from './launches.ts'
import type { LivePane } from './live-pane.ts'

/** A job ends, stops or goes on amid output: its own last words, or the shell's prompt. It may linger after them. */
const LOOK_AFTER_MS = { soon: 50, late: 1000 }

export interface TypedAgent extends AgentLaunch, ShellAgent {
  pid: number
  file: string
  env: Environment
}

type Job = TypedAgent & Followed

/** The agents that have been typed into one running shell. The pane belongs to the one that has the keyboard. */
export class TypedAgents {
  /** The shell's variables. */
  readonly startedWith: Environment
  readonly #pane: LivePane
  readonly #shell: PtyProcess
  readonly #records: Records
  readonly #launches: Launches
  readonly #jobs = new Set<Job>()
  #front: Job | undefined
  #titles: { shell?: string; agent?: string } = {}
  #timers: { soon?: NodeJS.Timeout; late?: NodeJS.Timeout } = {}
  #lastForeground: string | undefined
  #queue: Promise<unknown> = Promise.resolve()
  #ended = false

  constructor(pane: LivePane, shell: PtyProcess, env: Environment, records: Records, launches: Launches) {
    this.startedWith = env
    this.#pane = pane
    this.#shell = shell
    this.#records = records
    this.#launches = launches
    pane.on('screenChange', this.#onOutput)
  }

  get pids(): number[] {
    return [...this.#jobs].map(({ pid }) => pid)
  }

  /** The variables that the agent in front was typed with, which may hold its login. */
  get env(): Environment | undefined {
    return this.#front?.env
  }

  /** Not for a background job, a run under another agent, or one in a terminal within this one, such as tmux. */
  admits(pid: number): Promise<boolean> {
    return this.#inTurn(() => this.#admits(pid))
  }

  /** `gone` fires when the shim has stopped waiting, and so runs the agent with nothing added. */
  take(agent: TypedAgent, gone: AbortSignal): Promise<boolean> {
    return this.#inTurn(async () => {
      if (!(await this.#admits(agent.pid)) || gone.aborted) return false
      this.#records.store.transact(() => enterAgent(this.#records, this.#pane.id, agent))
      const { file, cwd, env, pid } = agent
      const job = { ...agent, ...this.#launches.follow(this.#pane, this.#shell, agent, { file, cwd, env }, pid) }
      this.#jobs.add(job)
      this.#bringForward(job)
      return true
    })
  }

  /** Finds out now who has the keyboard. */
  refresh(): Promise<void> {
    return this.#inTurn(() => this.#look())
  }

  /** Leaves the saved pane as it is, so that a conversation that was in front can come back. */
  async end(): Promise<void> {
    this.#ended = true
    this.#pane.off('screenChange', this.#onOutput)
    for (const timer of Object.values(this.#timers)) clearTimeout(timer)
    await Promise.all([...this.#jobs].map(({ launch }) => this.#launches.end(launch)))
    // One that ended unnoticed may have passed its id on, and must not be signalled.
    for (const job of this.#jobs) if ((await placeOf(job.pid, this.#shell.pid)) === 'gone') this.#jobs.delete(job)
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work)
    this.#queue = result.catch(() => undefined)
    return result
  }

  async #admits(pid: number): Promise<boolean> {
    await this.#look()
    return !this.#front && (await placeOf(pid, this.#shell.pid)) === 'front' && !this.#ended
  }

  readonly #onOutput = (): void => {
    if (this.#jobs.size === 0) return
    this.#timers.soon ??= setTimeout(() => {
      this.#timers.soon = undefined
      this.#lookIfChanged()
    }, LOOK_AFTER_MS.soon)
    clearTimeout(this.#timers.late)
    this.#timers.late = setTimeout(() => this.#lookIfChanged(), LOOK_AFTER_MS.late)
  }

  /** Except on Linux a look runs `ps`, which is too much for each frame that an agent draws. */
  #lookIfChanged(): void {
    const { foreground } = this.#shell
    const isSame = process.platform !== 'linux' && foreground === this.#lastForeground && this.pids.every(isAlive)
    this.#lastForeground = foreground
    if (isSame) this.#titles.agent = this.#pane.programTitle
    else this.#inTurn(() => this.#look()).catch((error: unknown) => logError('following a typed agent', error))
  }

  async #look(): Promise<void> {
    const { programTitle } = this.#pane
    let front: Job | undefined
    for (const job of this.#jobs) {
      const place = await placeOf(job.pid, this.#shell.pid)
      if (this.#ended) return
      if (place === 'front' || (place === undefined && job === this.#front)) {
        front = job
        continue
      }
      await (place === 'gone' ? this.#launches.end(job.launch) : job.watcher.pause())
      if (this.#ended) return
      if (job === this.#front) this.#returnToShell(job, place === 'gone')
      if (place === 'gone') this.#jobs.delete(job)
    }
    if (front && front !== this.#front) {
      const resumed = front
      this.#records.store.transact(() => enterAgent(this.#records, this.#pane.id, resumed))
      this.#bringForward(resumed)
      resumed.watcher.resume()
    } else {
      this.#titles.agent = programTitle
    }
  }

  #bringForward(job: Job): void {
    this.#front = job
    this.#titles = { shell: this.#pane.programTitle }
    this.#lastForeground = undefined
    Object.assign(this.#pane, { watcher: job.watcher, names: job.names })
    this.#pane.update({ state: 'starting', ownVariables: job.ownVariables })
    this.#onOutput()
  }

  #returnToShell(job: Job, hasEnded: boolean): void {
    const pane = this.#pane
    job.pendingName = this.#records.store.transact(() => leaveAgent(this.#records, pane.id))
    this.#front = pane.watcher = pane.names = undefined
    // A title that came after the agent was last seen is the shell's, from its new prompt.
    const isShells = pane.programTitle !== undefined && pane.programTitle !== this.#titles.agent
    pane.update({
      ...pane.withoutAgent(hasEnded ? job.kind : undefined),
      state: 'running',
      programTitle: isShells ? pane.programTitle : this.#titles.shell,
    })
  }
}
