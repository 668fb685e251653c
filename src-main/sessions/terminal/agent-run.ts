import { EventEmitter } from 'node:events'
import type { Command } from '../../../src-host/host.ts'
import type { Environment } from '../../system/environment.ts'
import type { AgentLaunch } from '../launch/agent-plans.ts'
import { AgentWatcher } from './agent-watcher.ts'
import { Identity } from './identity.ts'
import type { PaneScope } from './scope.ts'
import { titleRouteFor } from './titles/choose-route.ts'
import { RunNaming } from './titles/run-naming.ts'
import type { TitleRoute } from './titles/title-route.ts'

export interface RunStart {
  launch: AgentLaunch
  program: Omit<Command, 'args'>
  /** The variables that it was given by whoever started it, which may hold its login. */
  callerEnv: Environment | undefined
  /** Its own process, when it runs under the pane's shell. */
  jobPid?: number
}

/** One start of one agent in a terminal: what it shows, what it is doing, and its name. */
export class AgentRun extends EventEmitter<{ end: [] }> {
  readonly paneId: string
  readonly secret: string
  readonly cwd: string
  readonly callerEnv: Environment | undefined
  readonly identity: Identity
  readonly watcher: AgentWatcher
  readonly titles: TitleRoute
  readonly #naming: RunNaming

  constructor(scope: PaneScope, { launch, program, callerEnv, jobPid }: RunStart) {
    super()
    const { paneId, state, terminal } = scope
    const { agent, ownVariables } = launch
    this.paneId = paneId
    this.secret = launch.secret
    this.cwd = program.cwd
    this.callerEnv = callerEnv
    const identity = (this.identity = new Identity(scope, agent, program.env))
    const watcher = (this.watcher = new AgentWatcher({ terminal, identity, launch, program, jobPid }))
    const naming = (this.#naming = new RunNaming(scope, agent))
    this.titles = titleRouteFor(agent, { ...scope, identity, watcher, run: naming })

    const changed = (): void => void state.emit('change')
    identity.on('change', changed).on('held', (handle, firstPrompt) => naming.held(handle, firstPrompt))
    watcher.on('change', changed).on('switched', () => state.agentSwitched())
    watcher.on('retitled', () => {
      naming.noteWriting()
      changed()
    })
    watcher.on('state', (reported, ended) => {
      state.agentReported(reported, ended, ownVariables)
      naming.noteWriting()
      if (reported === 'working') return naming.turnBegan()
      terminal.host.noteDescendants(terminal.id, watcher.pid)
      state.emit('rest')
    })
    state.agentLaunched(agent, ownVariables, launch.notice)
  }

  /** Takes what its hook or plugin says. Returns the title that a hook should set. */
  async report(payload: unknown): Promise<string | undefined> {
    const report = await this.watcher.report(payload)
    if (report?.typed) this.#naming.noteRenameOf(report.typed)
    return report && this.titles.answerHook?.(report)
  }

  /** Takes a last look at it, and follows it no further. Its conversation counts as open until `end`. */
  stop(): Promise<void> {
    this.titles.end?.()
    return this.watcher.end()
  }

  /** Its process has gone. */
  end(): Promise<void> {
    this.emit('end')
    return this.stop()
  }
}
