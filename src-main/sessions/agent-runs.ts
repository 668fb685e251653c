import type { Rename } from '../../src-shared/contract/operations.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import type { AgentKind } from '../../src-shared/kinds.ts'
import { missedReports, removeReport, type MissedReport } from '../agents/embedded/missed-reports.ts'
import type { Store } from '../store/store.ts'
import type { Environment } from '../system/environment.ts'
import { logError } from '../system/log.ts'
import { isToken } from '../system/private-socket.ts'
import type { Identity } from './identity.ts'
import type { AgentLaunch } from './launch/agent-plans.ts'

/** One start of one agent, in a terminal or as a chat. */
export interface FollowedRun {
  readonly paneId: string
  readonly launch: AgentLaunch
  readonly cwd: string
  /** All that it was started with. */
  readonly env: Environment
  readonly callerEnv: Environment | undefined
  readonly identity: Identity
  readonly titles: {
    /** Has the running agent save the name itself. False leaves that to write-back. */
    write?(rename: Rename, signal: AbortSignal): Promise<boolean>
    /** Waits, for a plugin, until there is a name to set. */
    nextRename?(signal: AbortSignal): Promise<Rename>
  }
  once(event: 'end', listener: () => void): unknown
  /** Takes what its hook or plugin says. Returns the title that a hook should set. */
  report?(payload: unknown): Promise<string | undefined>
  /** As `report`, with no answer. Until the host's note has its outcome, the sender must keep it for the next core. */
  take?(payload: unknown): Promise<unknown>
  /** See the operation. */
  nextReply?(request: string | undefined, signal: AbortSignal): Promise<unknown>
  noteToolsListed?(): void
}

/** The agents that are running, each by the secret of its launch. */
export class AgentRuns {
  readonly #running = new Map<string, FollowedRun>()
  readonly #byPane = new Map<string, FollowedRun>()
  readonly #home: string
  /** The files of the missed reports that are being taken. */
  readonly #claimed = new Set<string>()
  #isLeaving = false

  constructor(home: string, store: Store) {
    this.#home = home
    store.on('commit', () => this.settleContests())
  }

  add(run: FollowedRun): void {
    this.#running.set(run.launch.secret, run)
    run.once('end', () => this.#running.delete(run.launch.secret))
  }

  /** The runtime copies that they may still run something from. */
  get copies(): string[] {
    return this.launches.map(({ copy }) => copy)
  }

  get launches(): AgentLaunch[] {
    return [...this.#running.values()].map(({ launch }) => launch)
  }

  has(agent: AgentKind): boolean {
    return this.launches.some((launch) => launch.agent === agent)
  }

  /** From now on their reports are for the next core. */
  leave(): void {
    this.#isLeaving = true
  }

  /** Each is given out once. */
  claimMissedReports(): MissedReport[] {
    const unclaimed = this.#isLeaving ? [] : missedReports(this.#home).filter(({ file }) => !this.#claimed.has(file))
    for (const { file } of unclaimed) this.#claimed.add(file)
    return unclaimed
  }

  /** Once the host has their outcome in its notes. */
  removeMissedReports(reports: MissedReport[]): void {
    try {
      for (const report of reports) {
        removeReport(report)
        this.#claimed.delete(report.file)
      }
    } catch (error) {
      logError('removing a report', error)
    }
  }

  /** Those that came while this core was starting. Each has been heard when this returns, and acted on when it resolves. */
  async takeMissedReports(): Promise<void> {
    const reports = this.claimMissedReports()
    const taking = reports.map(async ({ launch, payload }) => {
      await this.#running.get(launch)?.take?.(payload)
    })
    await Promise.all(taking)
    this.removeMissedReports(reports)
  }

  get(secret: string): FollowedRun {
    if (this.#isLeaving) throw new CallsignError('NOT_RUNNING', 'Callsign is stopping.')
    const run = this.#running.get(secret)
    if (!run) throw new CallsignError('NOT_FOUND', 'That launch of an agent is not running.')
    return run
  }

  withMcpSecret(secret: string): FollowedRun {
    if (this.#isLeaving) throw new CallsignError('NOT_RUNNING', 'Callsign is stopping.')
    const run = [...this.#running.values()].find(({ launch }) => launch.mcpSecret && isToken(secret, launch.mcpSecret))
    if (!run) throw new CallsignError('UNAUTHORIZED', 'That is not the secret of an agent that is running.')
    return run
  }

  paneOf(secret: string): string | undefined {
    return this.#running.get(secret)?.paneId
  }

  /** The one that has the pane's keyboard, or that had it until the pane's program ended. */
  inPane(paneId: string | undefined): FollowedRun | undefined {
    return this.#byPane.get(paneId ?? '')
  }

  setInPane(paneId: string, run: FollowedRun | undefined): void {
    if (run) this.#byPane.set(paneId, run)
    else this.#byPane.delete(paneId)
  }

  /** Its agent may be suspended, in which case the pane does not hold the conversation. */
  paneShowing(sessionId: string): string | undefined {
    return [...this.#running.values()].find(({ identity }) => identity.hasOpen(sessionId))?.paneId
  }

  /** These conversations have just been saved, which an agent that shows one may not have said. */
  async lookAgainAt(sessionIds: string[]): Promise<void> {
    const identities = [...this.#running.values()].map(({ identity }) => identity)
    const showing = identities.filter((identity) => sessionIds.some((id) => identity.isShowing(id)))
    await Promise.all(showing.map((identity) => identity.look()))
  }

  /** A pane that shows a conversation held by another takes it once the other lets go. */
  settleContests(): void {
    for (const { identity } of this.#running.values()) if (identity.contestedBy) void identity.look()
  }
}
