import { CallsignError } from '../../../src-shared/errors.ts'
import type { Store } from '../../store/store.ts'
import type { AgentRun } from './agent-run.ts'

/** The agents that are running, each by the secret of its launch. */
export class AgentRuns {
  readonly #running = new Map<string, AgentRun>()
  readonly #byPane = new Map<string, AgentRun>()

  constructor(store: Store) {
    store.on('commit', () => this.settleContests())
  }

  add(run: AgentRun): void {
    this.#running.set(run.secret, run)
    run.once('end', () => this.#running.delete(run.secret))
  }

  get(secret: string): AgentRun {
    const run = this.#running.get(secret)
    if (!run) throw new CallsignError('NOT_FOUND', 'That launch of an agent is not running.')
    return run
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
