import { isDeepStrictEqual } from 'node:util'
import type { AgentKind } from '../../src-shared/kinds.ts'
import { ADAPTERS } from '../agents/adapters.ts'
import { updateConversation } from '../conversations/conversations.ts'
import { restated, withStated, type StatedUsage } from '../conversations/usage.ts'
import type { Records } from '../panes/records.ts'
import type { ShownUsage } from '../panes/session.ts'
import type { Environment } from '../system/environment.ts'
import { logError } from '../system/log.ts'
import type { Identity } from './identity.ts'
import type { SessionScope } from './session-scope.ts'

/** A conversation that its agent has not saved has nowhere to keep them, and has cost nothing. */
export function saveUsageOf({ store, names }: Records, agent: AgentKind, { sessionId, stated }: ShownUsage): void {
  try {
    const conversation = sessionId !== undefined && store.isOpen && names.findSession(agent, sessionId)
    if (!conversation) return
    const usage = JSON.stringify(withStated(conversation, stated))
    if (usage !== JSON.stringify(conversation.usage ?? {}))
      store.transact(() => updateConversation(store, conversation.handle, { usage }))
  } catch (error) {
    logError("saving a conversation's usage", error)
  }
}

export async function costInStore(agent: AgentKind, sessionId: string, env: Environment): Promise<StatedUsage> {
  const reading = ADAPTERS[agent].usage?.readCost?.(sessionId, env)
  // A store that cannot be read just now is asked again at the next turn's end.
  return { cost: await reading?.catch(() => undefined) }
}

/**
 * What one running agent has stated of the conversation that it shows. The pane shows that at once, but it is saved
 * only between turns, since each commit waits for the disk.
 */
export class RunUsage {
  readonly #scope: SessionScope
  readonly #agent: AgentKind
  readonly #identity: Identity
  #shown: ShownUsage
  /** As the agent gives it, which may be a part of an id or a side chat's. */
  #saidId: string | undefined
  #hasEnded = false

  constructor(scope: SessionScope, agent: AgentKind, identity: Identity, stated: StatedUsage = {}) {
    this.#scope = scope
    this.#agent = agent
    this.#identity = identity
    this.#saidId = identity.memory.shown?.sessionId
    this.#shown = { sessionId: this.#saidId, stated }
    identity.on('change', () => this.#followSwitch()).on('held', (handle) => this.#held(handle))
    scope.state.on('rest', this.#onRest)
  }

  get shown(): ShownUsage | undefined {
    return this.#hasEnded ? undefined : this.#shown
  }

  take(later: StatedUsage): void {
    const stated = restated(this.#shown.stated, later)
    if (this.#hasEnded || isDeepStrictEqual(stated, this.#shown.stated)) return
    this.#shown = { ...this.#shown, stated }
    if (this.#scope.state.now.state !== 'working') this.#save()
    this.#scope.state.emit('change')
  }

  async readCost(): Promise<void> {
    const { sessionId } = this.#shown
    if (sessionId === undefined) return
    const stated = await costInStore(this.#agent, sessionId, this.#identity.env)
    if (sessionId === this.#shown.sessionId) this.take(stated)
    else saveUsageOf(this.#scope.records, this.#agent, { sessionId, stated })
  }

  async end(): Promise<void> {
    if (this.#hasEnded) return
    this.#scope.state.off('rest', this.#onRest)
    await this.readCost()
    this.#save()
    this.#hasEnded = true
  }

  readonly #onRest = (): void => {
    this.#save()
    void this.readCost()
  }

  #followSwitch(): void {
    const sessionId = this.#identity.memory.shown?.sessionId
    if (sessionId === this.#saidId) return
    this.#save()
    // A chat's agent states its model before it has an id.
    this.#shown = { sessionId, stated: this.#saidId === undefined ? this.#shown.stated : {} }
    this.#saidId = sessionId
  }

  #held(handle: string): void {
    this.#shown = { ...this.#shown, sessionId: this.#scope.records.names.get(handle).sessionId }
    this.#onRest()
  }

  #save(): void {
    // The pane that holds a conversation is the one that speaks for it.
    if (this.#hasEnded || this.#identity.contestedBy !== undefined) return
    saveUsageOf(this.#scope.records, this.#agent, this.#shown)
  }
}
