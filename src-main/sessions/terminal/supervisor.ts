import { EventEmitter } from 'node:events'
import { PtyProcess, type Exit } from '../../../src-host/ptys/pty-process.ts'
import type { ScreenThread } from '../../../src-host/screens/screen-thread.ts'
import { messageOf, toFailure } from '../../../src-shared/errors.ts'
import { KIND_LABELS } from '../../../src-shared/kinds.ts'
import type { PaneState } from '../../../src-shared/model.ts'
import type { Size } from '../../../src-shared/protocol.ts'
import type { ConversationRecord } from '../../conversations/conversations.ts'
import type { Naming } from '../../conversations/naming.ts'
import { closedPaneIds, rememberClosed, removePanes } from '../../panes/closed-tabs.ts'
import { afterRestart, type PaneProgress } from '../../panes/pane-progress.ts'
import type { PaneRecord } from '../../panes/pane-table.ts'
import type { Records } from '../../panes/records.ts'
import { leaveAgent } from '../../panes/shell-agents.ts'
import type { Settings } from '../../settings/settings.ts'
import { homePaths } from '../../system/home.ts'
import { log, logError } from '../../system/log.ts'
import type { Setup } from '../../worktrees/setup.ts'
import { planLaunch, type LaunchPlan } from '../launch/launch-plan.ts'
import { relaunchOf, restartNote, underText } from '../launch/relaunch.ts'
import { withSetup } from '../launch/setup-plan.ts'
import { describeExit, endedByUser, failedToStart, isCommand, isPlain, isShell, rejectsFlag } from './exits.ts'
import { Launches } from './launches.ts'
import { endedTurn, LivePane } from './live-pane.ts'
import { PaneMemory } from './pane-memory.ts'
import type { PaneNames } from './pane-names.ts'
import { SavedScreens } from './saved-screens.ts'
import { TypedAgents } from './typed-agents.ts'

/** Until a window fits the pane to itself. */
const INITIAL_SIZE: Size = { cols: 120, rows: 36 }
const FULL_RESET = '\x1bc'
/** A dead program's mouse tracking would keep a person from selecting what it left on the screen. */
const MODES_OFF = '\x1b[?1000;1002;1003;1004;1006;2004;2026;25l'

/** A command typed into a shell has most often done its work by then. */
const COMMAND_MS = 700

const SETUP_CUT_OFF = 'The set-up command was cut off before it had finished. A retry runs it again.'

export interface PaneStatus {
  state: PaneState
  since?: number
  progress: PaneProgress
  pid?: number
  exitCode?: number
  error?: string
  notice?: string
  programTitle?: string
  /** Why the conversation that the pane holds may not be the one on its screen. */
  doubt?: string
  whyPending?: string
  /** Set while the agent has yet to draw a name that it has saved. */
  nameLag?: ReturnType<PaneNames['lag']>
}

export interface SupervisorScope {
  home: string
  records: Records
  screens: ScreenThread
  naming: Naming
  settings: Settings
  /** Until it settles, a program that seems to be missing may only be on the login shell's PATH. */
  environmentKnown: Promise<unknown>
}

/** Starts, watches and ends the panes' processes. */
export class Supervisor extends EventEmitter<{ change: []; rest: [paneId: string]; writing: [ConversationRecord] }> {
  readonly launches: Launches
  readonly #home: string
  readonly #records: Records
  readonly #screens: ScreenThread
  readonly #saved: SavedScreens
  readonly #panes = new Map<string, LivePane>()
  readonly #settings: Settings
  readonly #environmentKnown: Promise<unknown>
  readonly #endings = new Map<string, Promise<void>>()
  readonly #startedAt = Date.now()
  #stopping = false

  constructor({ home, records, screens, naming, settings, environmentKnown }: SupervisorScope) {
    super()
    this.#settings = settings
    this.#environmentKnown = environmentKnown
    this.#home = home
    this.#records = records
    this.#screens = screens
    this.#saved = new SavedScreens(homePaths(home).screens)
    this.launches = new Launches(records, naming, {
      isRunning: (paneId) => this.#isRunning(paneId),
      changed: () => this.emit('change'),
      rested: (paneId) => this.emit('rest', paneId),
      writing: (conversation) => this.emit('writing', conversation),
    })
  }

  statusOf(record: PaneRecord): PaneStatus {
    const pane = this.#panes.get(record.id)
    if (!pane) return this.#restored(record)
    const { reportedState: state, process, exitCode, error, programTitle, watcher } = pane
    const whyPending = process && watcher?.identity.whyPending
    return {
      state,
      since: pane.since,
      progress: pane.progress,
      notice: pane.notice,
      pid: process?.pid || undefined,
      exitCode,
      error,
      programTitle,
      doubt: pane.sessionIsGone ? error : watcher?.doubt,
      whyPending,
      nameLag: process && pane.names?.lag(),
    }
  }

  /** A restored pane gets its screen when one is first needed. */
  pane(paneId: string): LivePane {
    const known = this.#panes.get(paneId)
    if (known) return known
    const record = this.#records.panes.get(paneId)
    const { text, ...size } = this.#saved.load(paneId) ?? { ...INITIAL_SIZE, text: '' }
    const { state, exitCode, error, progress } = this.#restored(record)
    const pane = new LivePane(paneId, this.#screens.create(size), state, isPlain(record))
    Object.assign(pane, { exitCode, error }, progress)
    pane.screen.write(text)
    pane.memory = new PaneMemory(pane, record, this.#records, this.#saved)
    pane.on('change', () => this.emit('change'))
    this.#panes.set(paneId, pane)
    return pane
  }

  paneHolding(handle: string): LivePane | undefined {
    return this.#panes.get(this.#records.panes.holding(handle)?.id ?? '')
  }

  /** Starts a pane that is asleep or has ended. A failure stays on the pane, with its cause. */
  async start(pane: LivePane, setup?: Setup): Promise<void> {
    if (pane.process || pane.state === 'starting') return
    pane.update({ state: 'starting', exitCode: undefined, error: undefined, sessionIsGone: false })
    try {
      await this.#environmentKnown
      if (pane.closed || this.#stopping) return
      const record = this.#records.panes.get(pane.id)
      const intent = await relaunchOf(this.#records, record, this.#settings.read(), pane.callerEnv)
      const keepsText = isShell(record) || record.inShell
      const above = keepsText ? underText(await pane.screen.lastLines(), restartNote(record, intent)) : ''
      // A tab that was reopened at once may still have its last agent shutting down.
      await this.#endings.get(pane.id)
      if (pane.closed || this.#stopping) return
      const plan = withSetup(this.#home, intent, setup ?? (pane.setup?.failure ? undefined : pane.setup))
      this.#records.store.transact(() => this.#records.panes.setExitCode(pane.id, undefined))
      this.run(pane, plan, above)
    } catch (error) {
      this.#fail(pane, error)
    }
  }

  /** Marks a sleeping pane as failed if it could not be started now. */
  async check(paneId: string): Promise<void> {
    const sleeping = (): PaneRecord | undefined => {
      const record = this.#stopping ? undefined : this.#records.panes.find(paneId)
      return record && this.statusOf(record).state === 'asleep' ? record : undefined
    }
    await this.#environmentKnown
    const record = sleeping()
    if (record)
      await relaunchOf(this.#records, record, this.#settings.read()).catch(
        (error: unknown) => sleeping() && this.#fail(this.pane(paneId), error),
      )
  }

  async wake(pane: LivePane): Promise<void> {
    if (pane.state === 'asleep') await this.start(pane)
  }

  run(pane: LivePane, plan: LaunchPlan, textAbove: string = ''): void {
    if (this.#stopping) return
    pane.screen.write(FULL_RESET + textAbove)
    pane.drafts.clear()
    let process: PtyProcess
    try {
      process = pane.process = new PtyProcess(plan.command, pane.screen)
    } catch (error) {
      pane.update({ state: 'failed', error: `${plan.command.file} could not be started: ${messageOf(error)}` })
      return
    }
    if (plan.agent) {
      Object.assign(pane, this.launches.follow(pane, process, plan.agent, plan.command))
    } else {
      pane.watcher = pane.names = undefined
      if (plan.isShell)
        pane.typedAgents = new TypedAgents(pane, process, plan.command.env, this.#records, this.launches)
      const rest = (): unknown => this.#stopping || this.emit('rest', pane.id)
      process.on('key', (keys) => keys.includes('\r') && setTimeout(rest, COMMAND_MS).unref())
    }
    log('pane started', { pane: pane.id, kind: plan.agent?.kind ?? 'shell', childPid: process.pid })
    const setup = plan.setup?.run
    pane.update({ state: plan.agent || setup ? 'starting' : 'running', programTitle: undefined, setup })
    this.emit('change')
    process.exited
      .then((exit) => this.#onExit(pane, process, plan, exit))
      .catch((error: unknown) => logError('noting the exit of a pane', error))
  }

  /** Removes panes of one tab in one transaction, then ends their processes. */
  async close(paneIds: string[], mayReopen: boolean = true): Promise<void> {
    const live = (): LivePane[] => paneIds.flatMap((id) => this.#panes.get(id) ?? [])
    await Promise.all(live().map(({ watcher, memory }) => Promise.all([watcher?.identity.look(), memory?.flush()])))
    const { store, panes } = this.#records
    store.transact(() => {
      const closing = paneIds.flatMap((paneId) => panes.find(paneId) ?? [])
      if (mayReopen) rememberClosed(this.#records, closing)
      removePanes(this.#records, closing)
    })
    await Promise.all(live().map((pane) => this.#dispose(pane)))
    const stillNeeded = (): string[] => [...panes.all().map(({ id }) => id), ...closedPaneIds(this.#records)]
    if (this.#stopping) return
    await this.#saved.keepOnly(stillNeeded).catch((error: unknown) => logError('removing old screens', error))
  }

  /** Ends every process and leaves the saved panes as they are. */
  async stop(): Promise<void> {
    this.#stopping = true
    await Promise.all([...this.#endings.values(), ...[...this.#panes.values()].map((pane) => this.#end(pane))])
  }

  #fail(pane: LivePane, cause: unknown): void {
    const { code, message } = toFailure(cause)
    pane.update({ state: 'failed', error: message, sessionIsGone: code === 'UNKNOWN_SESSION' })
  }

  #dispose(pane: LivePane): Promise<void> {
    this.#panes.delete(pane.id)
    pane.update({ closed: true })
    const ending: Promise<void> = Promise.all([this.#endings.get(pane.id), this.#end(pane)]).then(() => {
      pane.screen.dispose()
      if (this.#endings.get(pane.id) === ending) this.#endings.delete(pane.id)
    })
    this.#endings.set(pane.id, ending)
    return ending
  }

  async #end({ watcher, names, typedAgents, helpers, memory, process }: LivePane): Promise<void> {
    names?.end()
    await Promise.all([watcher?.end(), typedAgents?.end(), memory?.end()])
    await process?.end(typedAgents?.pids ?? (watcher ? [process.pid] : []), typedAgents !== undefined)
    await helpers.end()
  }

  async #onExit(pane: LivePane, process: PtyProcess, plan: LaunchPlan, exit: Exit): Promise<void> {
    log('pane exited', { pane: pane.id, code: exit.code })
    await Promise.all([plan.agent && this.launches.end(plan.agent.launch), pane.typedAgents?.end()])
    const { text } = await pane.screen.capture()
    if (pane.closed || this.#stopping) return
    pane.process = pane.typedAgents = undefined
    if (plan.setup) return this.#afterSetup(pane, plan.setup, exit)
    const { state, watcher, drafts } = pane
    if (watcher && state === 'starting' && !watcher.hasReported && failedToStart(exit, drafts.typist !== undefined)) {
      const { fallback, headlessFlags } = plan
      if (fallback && (!headlessFlags || rejectsFlag(text, headlessFlags))) return this.run(pane, fallback)
      // So it was nothing of Callsign's that stopped it.
      watcher.doubt = undefined
    }

    const { store, panes } = this.#records
    const record = panes.get(pane.id)
    if (plan.agent && record.inShell && !exit.signalled) {
      store.transact(() => leaveAgent(this.#records, pane.id))
      pane.watcher = pane.names = undefined
      // Asleep and not exited, so that nobody who waits on the pane takes it to have ended.
      pane.update({ ...pane.withoutAgent(plan.agent.kind), state: 'asleep' })
      return this.start(pane)
    }

    pane.screen.write(MODES_OFF)
    const error = `${KIND_LABELS[record.kind]} ${describeExit(exit)} in the middle of its turn.`
    const turn = pane.turn.underWay ? endedTurn({ outcome: 'failed', error }) : pane.turn
    // What it had to do without may be why it never came up.
    const notice = state === 'starting' ? pane.notice : undefined
    pane.update({ state: 'exited', exitCode: exit.code, programTitle: undefined, notice, turn })
    this.launches.settleContests()
    if (isCommand(record)) store.transact(() => panes.setExitCode(pane.id, exit.code))
    else if (!plan.agent && endedByUser(exit, process.lastInputAt)) await this.close([pane.id], false)
  }

  /** After a failure a shell is the best place to be, and an agent would only work in a broken checkout. */
  async #afterSetup(pane: LivePane, { run, next }: NonNullable<LaunchPlan['setup']>, exit: Exit): Promise<void> {
    const outcome = exit.code === 0 ? 'Set-up has finished' : `The set-up command exited with code ${exit.code}`
    const above = underText(await pane.screen.lastLines(), outcome)
    if (pane.closed || this.#stopping) return
    if (exit.code !== 0 && !isShell(next)) {
      const failure = `${outcome}. A retry starts the pane without it.`
      return pane.update({ state: 'failed', error: failure, setup: { ...run, failure } })
    }
    try {
      pane.update({ setup: undefined })
      this.run(pane, planLaunch(this.#home, next), above)
    } catch (error) {
      this.#fail(pane, error)
    }
  }

  /** A program that was given as a command is never run again unasked, and nor is a set-up command. */
  #restored(record: PaneRecord): PaneStatus {
    const progress = afterRestart(record.progress ?? { turn: {} }, this.#startedAt)
    if (progress.setup) return { state: 'failed', error: progress.setup.failure ?? SETUP_CUT_OFF, progress }
    return { state: isCommand(record) ? 'exited' : 'asleep', exitCode: record.exitCode, progress }
  }

  #isRunning(paneId: string): boolean {
    const pane = this.#panes.get(paneId)
    return pane?.process !== undefined || pane?.state === 'starting'
  }
}
