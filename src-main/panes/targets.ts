import { CallsignError, toFailure } from '../../src-shared/errors.ts'
import { AGENT_KINDS } from '../../src-shared/kinds.ts'
import type { Pane } from '../../src-shared/model.ts'
import type { Destination } from '../../src-shared/tabs.ts'
import { ADAPTERS } from '../agents/adapters.ts'
import type { ConversationRecord } from '../conversations/conversations.ts'
import type { Naming } from '../conversations/naming.ts'
import { userEnvironment } from '../system/environment.ts'
import { newId } from '../system/ids.ts'
import type { Records } from './records.ts'
import { resolveOpen, resolvePreferring, resolveTarget, type Target, type TargetScope } from './target-matching.ts'
import type { Views } from './views.ts'

interface TargetServices {
  records: Records
  views: Views
  naming: Naming
  environmentKnown: Promise<unknown>
}

/** Finds what an id or a name means to one caller. */
export class Targets {
  readonly #services: TargetServices
  readonly #callerPaneId: string | undefined

  constructor(services: TargetServices, callerPaneId: string | undefined) {
    this.#services = services
    this.#callerPaneId = callerPaneId
  }

  /** An open one. A tab stands for the pane that names it. */
  pane(target: string): Pane {
    return resolveOpen(this.#scope, target).pane
  }

  /** Undefined when nothing matches. What is not wanted is an answer only when it has no rival. */
  preferring(target: string, isWanted: (found: Target) => boolean): Target | undefined {
    return resolvePreferring(this.#scope, target, isWanted)
  }

  /** Open or closed. The id of a conversation that was made outside Callsign finds it in its agent's store. */
  async any(target: string): Promise<Target> {
    const known = this.#described(target)
    if (known) return known
    const { records, naming, environmentKnown } = this.#services
    await environmentKnown
    for (const agent of AGENT_KINDS) {
      const saved = await ADAPTERS[agent].identity
        ?.findSaved(target, userEnvironment(process.env))
        .catch(() => undefined)
      if (saved?.sessionId !== target) continue
      const { handle } = records.store.transact(() => records.names.observe(agent, saved, ''))
      await naming.incoming.check(handle)
    }
    return resolveTarget(this.#scope, target)
  }

  /** For what reads a conversation's log, open or closed. */
  async savedConversation(target: string): Promise<ConversationRecord & { sessionId: string }> {
    const found = await this.any(target)
    const handle = 'closed' in found ? found.closed.handle : found.pane.handle
    const record = handle === undefined ? undefined : this.#services.records.names.find(handle)
    if (record?.sessionId !== undefined) return { ...record, sessionId: record.sessionId }
    const why = 'pane' in found ? (found.pane.sessionUnknown ?? 'It is not an agent that Callsign follows.') : ''
    const message = `"${target}" has no saved conversation. ${why} \`callsign capture\` shows its screen.`
    throw new CallsignError('NOT_FOUND', message)
  }

  /** Beside or below `split`, and with none a new tab. */
  destination({ split, down }: { split?: string; down?: boolean }): Destination {
    if (split !== undefined)
      return { beside: this.pane(split).id, direction: down ? 'down' : 'right', splitId: newId('s') }
    if (down) throw new CallsignError('INVALID_INPUT', '`down` needs `split`, the pane to go below.')
    return { newTabId: newId('t') }
  }

  get #scope(): TargetScope {
    const { views, records } = this.#services
    return { workspace: views.workspace(), names: records.names, caller: this.#callerPaneId }
  }

  /** Undefined for an unknown target, and for an imported name whose conversation has not been looked up yet. */
  #described(target: string): Target | undefined {
    try {
      const found = resolveTarget(this.#scope, target)
      return 'pane' in found || found.closed.directory !== undefined ? found : undefined
    } catch (error) {
      if (toFailure(error).code !== 'NOT_FOUND') throw error
      return undefined
    }
  }
}
