import type { Command, PtyProcess } from '../../../src-host/ptys/pty-process.ts'
import { CallsignError } from '../../../src-shared/errors.ts'
import { KIND_LABELS } from '../../../src-shared/kinds.ts'
import type { ConversationRecord } from '../../conversations/conversations.ts'
import type { Naming } from '../../conversations/naming.ts'
import type { Records } from '../../panes/records.ts'
import type { AgentLaunch } from '../launch/agent-plans.ts'
import { AgentWatcher } from './agent-watcher.ts'
import type { LivePane } from './live-pane.ts'
import { PaneNames } from './pane-names.ts'

export interface Followed {
  watcher: AgentWatcher
  names: PaneNames
}

export interface LaunchLinks {
  isRunning(paneId: string): boolean
  changed(): void
  rested(paneId: string): void
  /** Its agent has given a sign of writing to this conversation. */
  writing: (conversation: ConversationRecord) => void
}

function lostNotice(agent: AgentLaunch, lost: string[]): string | undefined {
  if (lost.length === 0) return undefined
  return `${KIND_LABELS[agent.kind]} was started without your earlier ${lost.join(', ')}, since Callsign does not save the values of variables. If that matters, quit it and resume the conversation the way you started it.`
}

/** The agents that are running, each by the secret of its launch. */
export class Launches {
  readonly #records: Records
  readonly #naming: Naming
  readonly #links: LaunchLinks
  readonly #running = new Map<string, Followed & { paneId: string }>()

  constructor(records: Records, naming: Naming, links: LaunchLinks) {
    this.#records = records
    this.#naming = naming
    this.#links = links
    records.store.on('commit', () => this.settleContests())
  }

  /** `jobPid` is for an agent that runs under the pane's shell, and not as the pane's own process. */
  follow(
    pane: LivePane,
    process: PtyProcess,
    agent: AgentLaunch,
    program: Omit<Command, 'args'>,
    jobPid?: number,
  ): Followed {
    const watcher = new AgentWatcher({
      kind: agent.kind,
      noProof: agent.noProof,
      getsToolsLate: agent.getsToolsLate,
      process,
      jobPid,
      records: this.#records,
      paneId: pane.id,
      screen: pane.screen,
      program,
      env: program.env,
      isRunning: (paneId) => this.#links.isRunning(paneId),
      changed: () => this.#links.changed(),
      held: (handle, firstPrompt) => names.held(handle, firstPrompt),
      retitled: () => names.retitled(),
      switched: () => pane.turn.underWay || pane.update({ turn: {} }),
      setState: (state, ended) => {
        pane.update({ ownVariables: agent.ownVariables })
        pane.noteState(state, ended)
        names.noteWriting()
        if (state === 'working') return names.turnBegan()
        pane.helpers.note(jobPid ?? process.pid)
        this.#links.rested(pane.id)
      },
    })
    const names: PaneNames = new PaneNames({
      records: this.#records,
      naming: this.#naming,
      pane,
      process,
      watcher,
      writing: this.#links.writing,
    })
    const lost = pane.ownVariables?.filter((name) => !agent.ownVariables.includes(name)) ?? []
    const notice = [lostNotice(agent, lost) ?? [], agent.notice ?? []].flat().join(' ') || undefined
    // The lost ones are kept until the agent is up, since it may be for want of them that it fails to start.
    pane.update({ notice, ownVariables: [...lost, ...agent.ownVariables] })
    this.#running.set(agent.launch, { watcher, names, paneId: pane.id })
    return { watcher, names }
  }

  get(launch: string): Followed {
    const agent = this.#running.get(launch)
    if (!agent) throw new CallsignError('NOT_FOUND', 'That launch of an agent is not running.')
    return agent
  }

  async end(launch: string): Promise<void> {
    const agent = this.#running.get(launch)
    this.#running.delete(launch)
    agent?.names.end()
    await agent?.watcher.end()
  }

  /** Its agent may be suspended, in which case the pane does not hold the conversation. */
  paneShowing(sessionId: string): string | undefined {
    return [...this.#running.values()].find(({ watcher }) => watcher.identity.hasOpen(sessionId))?.paneId
  }

  /** These conversations have just been saved, which an agent that shows one may not have said. */
  async lookAgainAt(sessionIds: string[]): Promise<void> {
    const identities = [...this.#running.values()].map(({ watcher }) => watcher.identity)
    const showing = identities.filter((identity) => sessionIds.some((id) => identity.isShowing(id)))
    await Promise.all(showing.map((identity) => identity.look()))
  }

  /** A pane that shows a conversation held by another takes it once the other lets go. */
  settleContests(): void {
    for (const { watcher } of this.#running.values()) if (watcher.identity.contestedBy) void watcher.identity.look()
  }
}
