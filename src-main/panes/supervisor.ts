import { EventEmitter } from 'node:events'
import { CallsignError, messageOf, toFailure } from '../../src-shared/errors.ts'
import { isAgentKind } from '../../src-shared/kinds.ts'
import type { PaneState } from '../../src-shared/model.ts'
import type { Size } from '../../src-shared/protocol.ts'
import { closePane } from '../../src-shared/tabs.ts'
import { logError } from '../log.ts'
import type { Naming } from '../names/naming.ts'
import { userEnvironment, withConfig } from '../terminals/environment.ts'
import { PtyProcess, type Exit } from '../terminals/pty-process.ts'
import type { ScreenThread } from '../terminals/screen-thread.ts'
import { conversationOf } from '../workspace/holding.ts'
import type { PaneRecord } from '../workspace/pane-table.ts'
import type { Records } from '../workspace/records.ts'
import { AgentWatcher } from './agent-watcher.ts'
import { endedByUser, rejectsFlag } from './exits.ts'
import { planLaunch, requireSaved, type LaunchPlan } from './launch-plan.ts'
import { LivePane } from './live-pane.ts'
import { PaneNames } from './pane-names.ts'

/** Until a window fits the pane to itself. */
const INITIAL_SIZE: Size = { cols: 120, rows: 36 }
const FULL_RESET = '\x1bc'
/** A dead program's mouse tracking would keep a person from selecting what it left on the screen. */
const MODES_OFF = '\x1b[?1000;1002;1003;1004;1006;2004;2026;25l'

export interface PaneStatus {
  state: PaneState
  pid?: number
  exitCode?: number
  error?: string
  programTitle?: string
  /** Why the conversation that the pane holds may not be the one on its screen. */
  doubt?: string
  whyPending?: string
}

/** Starts, watches and ends the panes' processes. */
export class Supervisor extends EventEmitter<{ change: [] }> {
  readonly #home: string
  readonly #records: Records
  readonly #screens: ScreenThread
  readonly #panes = new Map<string, LivePane>()
  readonly #naming: Naming
  readonly #launches = new Map<string, { watcher: AgentWatcher; names: PaneNames }>()
  readonly #endings = new Set<Promise<void>>()
  #stopping = false

  constructor(home: string, records: Records, screens: ScreenThread, naming: Naming) {
    super()
    this.#naming = naming
    this.#home = home
    this.#records = records
    this.#screens = screens
    records.store.on('commit', () => this.#settleContests())
  }

  statusOf(record: PaneRecord): PaneStatus {
    const pane = this.#panes.get(record.id)
    if (!pane) return { state: restoredState(record), exitCode: record.exitCode }
    const { reportedState: state, process, exitCode, error, programTitle, watcher } = pane
    const whyPending = process && watcher?.identity.whyPending
    return {
      state,
      pid: process?.pid,
      exitCode,
      error,
      programTitle,
      doubt: pane.sessionIsGone ? error : watcher?.doubt,
      whyPending,
    }
  }

  /** A restored pane gets its screen when one is first needed. */
  pane(paneId: string): LivePane {
    const known = this.#panes.get(paneId)
    if (known) return known
    const record = this.#records.panes.get(paneId)
    const pane = new LivePane(
      paneId,
      this.#screens.create(INITIAL_SIZE),
      restoredState(record),
      !isAgentKind(record.kind),
    )
    pane.exitCode = record.exitCode
    pane.on('change', () => this.emit('change'))
    this.#panes.set(paneId, pane)
    return pane
  }

  paneHolding(handle: string): LivePane | undefined {
    return this.#panes.get(this.#records.panes.holding(handle)?.id ?? '')
  }

  agentOf(launch: string): { watcher: AgentWatcher; names: PaneNames } {
    const agent = this.#launches.get(launch)
    if (!agent) throw new CallsignError('NOT_FOUND', 'That launch of an agent is not running.')
    return agent
  }

  /** Starts a pane that is asleep or has ended. A failure stays on the pane, with its cause. */
  async start(pane: LivePane): Promise<void> {
    if (pane.process || pane.state === 'starting') return
    pane.update({ state: 'starting', exitCode: undefined, error: undefined, sessionIsGone: false })
    try {
      const record = this.#records.panes.get(pane.id)
      const { kind, args } = record
      const env = withConfig(userEnvironment(process.env, pane.callerEnv), record.env)
      const { sessionId: resumeId, directory: cwd = record.cwd } = conversationOf(this.#records, record) ?? {}
      const plan = planLaunch(this.#home, { paneId: pane.id, kind, cwd, args, env, resumeId })
      if (isAgentKind(kind) && resumeId !== undefined) await requireSaved(kind, resumeId, env)
      if (pane.closed || this.#stopping) return
      this.#records.store.transact(() => this.#records.panes.setExitCode(pane.id, undefined))
      this.run(pane, plan)
    } catch (error) {
      const { code, message } = toFailure(error)
      pane.update({ state: 'failed', error: message, sessionIsGone: code === 'UNKNOWN_SESSION' })
    }
  }

  async wake(pane: LivePane): Promise<void> {
    if (pane.state === 'asleep') await this.start(pane)
  }

  run(pane: LivePane, plan: LaunchPlan): void {
    if (this.#stopping) return
    pane.screen.write(FULL_RESET)
    let process: PtyProcess
    try {
      process = pane.process = new PtyProcess(plan.command, pane.screen)
    } catch (error) {
      pane.update({ state: 'failed', error: `${plan.command.file} could not be started: ${messageOf(error)}` })
      return
    }
    if (plan.agent) {
      const watcher = new AgentWatcher({
        ...plan.agent,
        process,
        records: this.#records,
        paneId: pane.id,
        screen: pane.screen,
        env: plan.command.env,
        isRunning: (paneId) => this.#isRunning(paneId),
        changed: () => this.emit('change'),
        held: (handle, firstPrompt) => names.held(handle, firstPrompt),
        setState: (state) => {
          pane.update({ state })
          if (state === 'working') names.turnBegan()
        },
      })
      const names: PaneNames = new PaneNames({ records: this.#records, naming: this.#naming, pane, process, watcher })
      Object.assign(pane, { watcher, names })
      this.#launches.set(plan.agent.launch, { watcher, names })
    }
    pane.update({ state: plan.agent ? 'starting' : 'running', programTitle: undefined })
    this.emit('change')
    process.exited
      .then((exit) => this.#onExit(pane, process, plan, exit))
      .catch((error: unknown) => logError('noting the exit of a pane', error))
  }

  /** Removes the panes in one transaction, then ends their processes. */
  async close(paneIds: string[]): Promise<void> {
    const live = paneIds.flatMap((id) => this.#panes.get(id) ?? [])
    await Promise.all(live.flatMap(({ watcher }) => watcher?.identity.look() ?? []))
    const { store, tabs, panes, names } = this.#records
    store.transact(() => {
      for (const { id, handle } of paneIds.flatMap((paneId) => panes.find(paneId) ?? [])) {
        tabs.update((all, isAgent) => closePane(all, id, isAgent))
        panes.delete(id)
        if (handle !== undefined) names.discardIfPending(handle)
      }
    })
    await Promise.all(paneIds.flatMap((id) => this.#panes.get(id) ?? []).map((pane) => this.#dispose(pane)))
  }

  /** Ends every process and leaves the saved panes as they are. */
  async stop(): Promise<void> {
    this.#stopping = true
    await Promise.all([...this.#endings, ...[...this.#panes.values()].map((pane) => this.#end(pane))])
  }

  #dispose(pane: LivePane): Promise<void> {
    this.#panes.delete(pane.id)
    pane.update({ closed: true })
    const ending = this.#end(pane).finally(() => {
      pane.screen.dispose()
      this.#endings.delete(ending)
    })
    this.#endings.add(ending)
    return ending
  }

  async #end({ watcher, names, process }: LivePane): Promise<void> {
    names?.end()
    await watcher?.end()
    await process?.end(watcher !== undefined)
  }

  async #onExit(pane: LivePane, process: PtyProcess, plan: LaunchPlan, exit: Exit): Promise<void> {
    if (plan.agent) this.#launches.delete(plan.agent.launch)
    pane.names?.end()
    await pane.watcher?.end()
    const { text } = await pane.screen.capture()
    if (pane.closed || this.#stopping) return
    pane.process = undefined
    if (plan.fallback && exit.code !== 0 && !pane.watcher?.hasReported && rejectsFlag(text, plan.fallback.flags)) {
      return this.run(pane, plan.fallback.plan)
    }

    pane.screen.write(MODES_OFF)
    pane.update({ state: 'exited', exitCode: exit.code, programTitle: undefined })
    this.#settleContests()
    const { store, panes } = this.#records
    const record = panes.get(pane.id)
    if (isCommand(record)) store.transact(() => panes.setExitCode(pane.id, exit.code))
    else if (!plan.agent && endedByUser(exit, process.lastInputAt)) await this.close([pane.id])
  }

  #isRunning(paneId: string): boolean {
    const pane = this.#panes.get(paneId)
    return pane?.process !== undefined || pane?.state === 'starting'
  }

  /** A pane that shows a conversation held by another takes it once the other lets go. */
  #settleContests(): void {
    for (const { watcher } of this.#launches.values()) if (watcher.identity.contestedBy) void watcher.identity.look()
  }
}

function isCommand({ kind, args }: PaneRecord): boolean {
  return !isAgentKind(kind) && args.length > 0
}

/** A program that was given as a command is never run again unasked. */
function restoredState(record: PaneRecord): PaneState {
  return isCommand(record) ? 'exited' : 'asleep'
}
