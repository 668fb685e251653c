import { EventEmitter } from 'node:events'
import type { Command } from '../../../src-host/host.ts'
import { isAlive } from '../../../src-shared/node/signals.ts'
import type { AgentReport } from '../../agents/adapter.ts'
import { ADAPTERS } from '../../agents/adapters.ts'
import type { Environment } from '../../system/environment.ts'
import type { FollowedRun } from '../agent-runs.ts'
import type { AgentLaunch } from '../launch/agent-plans.ts'
import { AgentWatcher, type WatcherMemory } from './agent-watcher.ts'
import { Dialogs, type DialogsMemory } from './dialogs/dialogs.ts'
import { Identity, type IdentityMemory } from '../identity.ts'
import type { PaneScope } from './scope.ts'
import { titleRouteFor } from './titles/choose-route.ts'
import { RunNaming } from '../run-naming.ts'
import { RunUsage } from '../run-usage.ts'
import type { RouteMemory, TitleRoute } from './titles/title-route.ts'
import { usageFileOf } from './usage-files.ts'
import { UsageReader } from './usage-reader.ts'

export interface RunStart {
  launch: AgentLaunch
  program: Omit<Command, 'args'>
  /** The variables that it was given by whoever started it, which may hold its login. */
  callerEnv: Environment | undefined
  /** Its own process, when it runs under the pane's shell. */
  jobPid?: number
  /** What an earlier core had learned of it. */
  learned?: { identity: IdentityMemory; watcher: WatcherMemory; titles?: RouteMemory; dialogs?: DialogsMemory }
}

/** One start of one agent in a terminal: what it shows, what it is doing, and its name. */
export class AgentRun extends EventEmitter<{ end: [] }> implements FollowedRun {
  readonly paneId: string
  readonly launch: AgentLaunch
  readonly cwd: string
  readonly env: Environment
  readonly callerEnv: Environment | undefined
  readonly identity: Identity
  readonly watcher: AgentWatcher
  readonly titles: TitleRoute
  readonly dialogs: Dialogs | undefined
  readonly usage: RunUsage
  readonly #usageReader: UsageReader
  readonly #naming: RunNaming
  readonly #start: RunStart
  readonly #terminal: PaneScope['terminal']
  #lastPid = 0

  constructor(scope: PaneScope, start: RunStart, home: string) {
    super()
    const { launch, program, callerEnv, jobPid, learned } = start
    const { paneId, state, terminal } = scope
    const { agent, ownVariables } = launch
    this.paneId = paneId
    this.launch = launch
    this.#start = start
    this.#terminal = terminal
    this.cwd = program.cwd
    this.env = program.env
    this.callerEnv = callerEnv
    const identity = (this.identity = new Identity(scope, agent, program.env, learned?.identity))
    const untilAsked = (): Promise<void> | undefined => this.dialogs?.untilRead()
    const watched = { terminal, identity, launch, program, jobPid, untilAsked }
    const watcher = (this.watcher = new AgentWatcher(watched, learned?.watcher))
    const { answers } = ADAPTERS[agent]
    this.dialogs =
      answers && new Dialogs({ answers, terminal, watcher, program, secret: launch.secret }, learned?.dialogs)
    const naming = (this.#naming = new RunNaming(scope, agent))
    this.titles = titleRouteFor(agent, { ...scope, identity, watcher, run: naming, memory: learned?.titles })
    const usage = (this.usage = new RunUsage(scope, agent, identity))
    this.#usageReader = new UsageReader({ ...scope, agent, identity, usage, file: usageFileOf(home, launch) })

    const changed = (): void => void state.emit('change')
    identity.on('change', changed).on('held', (handle, firstPrompt) => naming.held(handle, firstPrompt))
    watcher.on('change', changed).on('switched', () => state.agentSwitched())
    this.dialogs?.on('change', changed)
    watcher.on('heard', () => terminal.note.keepSoon())
    watcher.on('retitled', () => {
      naming.noteWriting()
      changed()
    })
    watcher.on('state', (reported, ended) => {
      state.agentReported(reported, ended, ownVariables)
      naming.noteWriting()
      this.#usageReader.look()
      if (reported === 'working') return naming.turnBegan()
      terminal.host.noteDescendants(terminal.id, watcher.pid)
      state.emit('rest')
    })
    if (!learned) state.agentLaunched(agent, ownVariables, launch.notice)
  }

  /** With which the next core follows it. */
  get memory(): RunStart {
    const { identity, watcher, titles, dialogs } = this
    return {
      ...this.#start,
      learned: { identity: identity.memory, watcher: watcher.memory, titles: titles.memory, dialogs: dialogs?.memory },
    }
  }

  /** For one that an earlier core followed, once every pane has been adopted. */
  takeUp(): void {
    const { learned } = this.#start
    if (learned) this.watcher.takeUp(learned.watcher)
  }

  get titlesRead(): Promise<void> {
    return this.#naming.titlesRead
  }

  noteToolsListed(): void {
    this.watcher.noteToolsListed()
  }

  async nextReply(request: string | undefined, signal: AbortSignal): Promise<unknown> {
    return this.dialogs?.announced.nextReply(request, signal)
  }

  async report(payload: unknown): Promise<string | undefined> {
    const report = await this.take(payload)
    const title = report && (await this.titles.answerHook?.(report))
    this.#terminal.note.keepSoon()
    return title
  }

  async take(payload: unknown): Promise<AgentReport | undefined> {
    const report = await this.watcher.report(payload)
    if (report?.typed) this.#naming.noteRenameOf(report.typed)
    await this.#terminal.note.keep()
    return report
  }

  /** Takes a last look at it, and follows it no further. Its conversation counts as open until `end`. */
  async stop(): Promise<void> {
    this.#lastPid ||= this.watcher.pid
    this.titles.end?.()
    this.dialogs?.end()
    await this.watcher.end()
    await this.#usageReader.stop()
    await this.usage.end()
  }

  /** Its process has gone. */
  async end(): Promise<void> {
    this.emit('end')
    await this.stop()
    // One that is left running for the next core still needs it.
    if (this.#lastPid !== 0 && !isAlive(this.#lastPid)) await this.#usageReader.removeFile()
  }
}
