import { CallsignError } from '../../../src-shared/errors.ts'
import type { AgentKind } from '../../../src-shared/kinds.ts'
import { missedReports, removeReport, type MissedReport } from '../../agents/embedded/missed-reports.ts'
import type { Store } from '../../store/store.ts'
import { logError } from '../../system/log.ts'
import type { AgentRun } from './agent-run.ts'

/** The agents that are running, each by the secret of its launch. */
export class AgentRuns {
  readonly #running = new Map<string, AgentRun>()
  readonly #byPane = new Map<string, AgentRun>()
  readonly #home: string
  /** The files of the missed reports that are being taken. */
  readonly #claimed = new Set<string>()
  #isLeaving = false

  constructor(home: string, store: Store) {
    this.#home = home
    store.on('commit', () => this.settleContests())
  }

  add(run: AgentRun): void {
    this.#running.set(run.launch.secret, run)
    run.once('end', () => this.#running.delete(run.launch.secret))
  }

  /** The runtime copies that they may still run something from. */
  get copies(): string[] {
    return [...this.#running.values()].map(({ launch }) => launch.copy)
  }

  has(agent: AgentKind): boolean {
    return [...this.#running.values()].some(({ launch }) => launch.agent === agent)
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
      await this.#running.get(launch)?.take(payload)
    })
    await Promise.all(taking)
    this.removeMissedReports(reports)
  }

  get(secret: string): AgentRun {
    if (this.#isLeaving) throw new CallsignError('NOT_RUNNING', 'Callsign is stopping.')
    const run = this.#running.get(secret)
    if (!run) throw new CallsignError('NOT_FOUND', 'That launch of an agent is not running.')
    return run
  }

  paneOf(secret: string): string | undefined {
    return this.#running.get(secret)?.paneId
  }

  /** The one that has the pane's keyboard, or that had it until the pane's program ended. */
  inPane(paneId: string | undefined): AgentRun | undefined {
    return this.#byPane.get(paneId ?? '')
  }

  setInPane(paneId: string, run: AgentRun | undefined): void {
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
