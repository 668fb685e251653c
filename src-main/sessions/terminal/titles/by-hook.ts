import type { AgentReport } from '../../../agents/adapter.ts'
import { lagUntil, type NameLag, type RouteMemory, type RouteScope, type TitleRoute } from './title-route.ts'

/** For an agent whose hooks can set its title, as it starts and at each prompt. */
export class TitlesByHook implements TitleRoute {
  readonly #scope: RouteScope
  /** The names, by handle and revision, that a hook has given this agent. */
  readonly #given: Set<string>
  /** The name that it was known to draw at its last hook. */
  #drawn: string | undefined

  constructor(scope: RouteScope) {
    this.#scope = scope
    this.#given = new Set(scope.memory?.given)
    this.#drawn = scope.memory?.drawn
  }

  get memory(): RouteMemory {
    return { given: [...this.#given], drawn: this.#drawn }
  }

  /** The answer overrides a `/rename`, so a name is given only when it is owed. */
  async answerHook({ canRetitle }: AgentReport): Promise<string | undefined> {
    const { naming, identity, run, state } = this.#scope
    if (!canRetitle || identity.contestedBy) return undefined
    await naming.incoming.check(run.conversation?.handle ?? '')
    const { handle, name } = run.conversation ?? {}
    if (name?.sync === undefined || name.sync === 'unsynced') return undefined
    this.#drawn = name.text
    run.forgetInheritedTitle()
    state.emit('change')
    if (canRetitle.at === 'start') return name.text === canRetitle.title ? undefined : name.text
    // Claude Code can have the title and still show the old one, so each name is given once whatever it says.
    const key = `${handle} ${name.revision}`
    if (this.#given.has(key)) return undefined
    this.#given.add(key)
    return name.text
  }

  lag(): NameLag | undefined {
    const { conversation } = this.#scope.run
    // A name that never had to be written is one that was typed in the agent.
    if (conversation?.name.sync !== 'synced' || conversation.write.cycles === 0) return undefined
    if (this.#drawn === conversation.name.text) return undefined
    return lagUntil('its next prompt', this.#scope.run.inheritedTitleOf(conversation))
  }
}
