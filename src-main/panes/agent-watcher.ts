import { KIND_LABELS } from '../../src-shared/kinds.ts'
import type { AgentAdapter, AgentSignal, AgentState } from '../agents/adapter.ts'
import { ADAPTERS } from '../agents/adapters.ts'
import { ProgramStatus } from '../agents/program-status.ts'
import { isAlive } from '../terminals/processes.ts'
import type { PtyProcess } from '../terminals/pty-process.ts'
import type { Screen } from '../terminals/screen.ts'
import { Identity, type IdentityScope } from './identity.ts'

/** An agent that has drawn something and then been still this long is up, whether or not it says so. */
const QUIET_MS = 3000
/** One that draws nothing, or never stops drawing, is taken to be up after this. */
const STARTUP_LIMIT_MS = 30_000
/** Identity comes by another road than state, and can be this much later on a busy machine. */
const PROOF_GRACE_MS = 4000

export interface WatcherScope extends IdentityScope {
  process: PtyProcess
  screen: Screen
  noProof?: string
  setState(state: AgentState | 'running'): void
}

/** Turns what one running agent says, through its terminal and the socket, into its pane's state and conversation. */
export class AgentWatcher {
  readonly identity: Identity
  /** Why the conversation that the pane was started on may not be the one it shows. */
  doubt: string | undefined
  readonly #scope: WatcherScope
  readonly #adapter: AgentAdapter
  readonly #status: ProgramStatus
  readonly #startedAt = performance.now()
  #state: AgentState | undefined
  #agentPid: number | undefined
  #published: Promise<void> = Promise.resolve()
  #screenTimer: NodeJS.Timeout | undefined
  #proofTimer: NodeJS.Timeout | undefined
  #ended = false

  constructor(scope: WatcherScope) {
    this.#scope = scope
    this.#adapter = ADAPTERS[scope.kind]
    this.#status = new ProgramStatus(this.#adapter.statusApp)
    this.identity = new Identity(scope)
    this.doubt = scope.noProof
    scope.screen.on('title', this.#onTitle).on('status', this.#onStatus).on('output', this.#watchScreen)
    this.#watchScreen()
  }

  get hasReported(): boolean {
    return this.#state !== undefined || this.identity.hasSpoken
  }

  /** A nested run inherits the pane's environment, so only the pane's own agent process is believed. */
  async report(payload: unknown): Promise<void> {
    const report = this.#adapter.readReport?.(payload)
    if (!report || this.#scope.noProof !== undefined) return
    if (report.pid !== this.#agentPid) {
      // Behind a wrapper script the agent is not the PTY's own child, but it speaks before anything it starts can.
      const isFirst = !report.headless && (this.#agentPid === undefined || !isAlive(this.#agentPid))
      if (report.pid !== this.#scope.process.pid && !isFirst) return
      this.#agentPid = report.pid
    }
    await this.#take(report)
  }

  async end(): Promise<void> {
    this.#ended = true
    clearTimeout(this.#screenTimer)
    clearTimeout(this.#proofTimer)
    this.#scope.screen.off('title', this.#onTitle).off('status', this.#onStatus).off('output', this.#watchScreen)
    await this.identity.end()
  }

  readonly #onTitle = (title: string): void => {
    void this.#take(this.#adapter.readTitle?.(title) ?? {})
  }

  readonly #onStatus = (report: string): void => {
    void this.#take({ state: this.#status.read(report) })
  }

  /** Any signal may mean that the agent has saved its conversation, so each is a reason to look. */
  #take({ shown, state }: AgentSignal): Promise<void> {
    if (this.#ended) return Promise.resolve()
    const isNews = shown !== undefined || (state !== undefined && state !== this.#state)
    if (shown) {
      this.doubt = undefined
      this.identity.show(shown)
    }
    const looked = this.identity.look()
    const settled = isNews ? this.identity.lookUntilSettled() : looked
    if (state !== undefined && state !== this.#state) {
      // Whoever waits for the end of a turn then finds the id that it was saved under.
      this.#publish(state, this.#state === 'working' && state === 'idle' ? settled : looked)
      this.#state = state
    }
    return looked
  }

  #publish(state: AgentState | 'running', after?: Promise<void>): void {
    this.#published = Promise.all([this.#published, after]).then(() => {
      if (!this.#ended) this.#scope.setState(state)
    })
    if (state !== 'blocked') this.#proofTimer ??= setTimeout(() => this.#giveUpOnProof(), PROOF_GRACE_MS)
  }

  #giveUpOnProof(): void {
    if (this.identity.hasSpoken) return
    const agent = KIND_LABELS[this.#scope.kind]
    this.doubt ??= `${agent} does not say which conversation this is. ${this.#adapter.whySilent}`
    this.#scope.changed()
  }

  /** Until the agent reports a state, its screen is all there is to go by. */
  readonly #watchScreen = (): void => {
    if (this.#state !== undefined || this.#ended || this.#screenTimer) return
    this.#screenTimer = setTimeout(() => void this.#judgeScreen(), QUIET_MS / 4)
  }

  async #judgeScreen(): Promise<void> {
    const { text } = await this.#scope.screen.capture()
    this.#screenTimer = undefined
    if (this.#state !== undefined || this.#ended) return
    const now = performance.now()
    const isQuiet = text !== '' && now - this.#scope.process.lastOutputAt >= QUIET_MS
    const inDialog = this.#adapter.startupDialog?.test(text) ?? false
    if (inDialog) {
      this.#publish('blocked')
    } else if (isQuiet || now - this.#startedAt >= STARTUP_LIMIT_MS) {
      this.#publish('running')
      this.#scope.screen.off('output', this.#watchScreen)
    } else {
      this.#watchScreen()
    }
  }
}
