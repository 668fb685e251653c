import type { Rename } from '../../../src-shared/contract/operations.ts'
import type { Name } from '../../../src-shared/names.ts'
import type { AgentReport } from '../../agents/adapter.ts'
import { ADAPTERS } from '../../agents/adapters.ts'
import type { ConversationRecord } from '../../conversations/conversations.ts'
import { conversationOf } from '../../panes/holding.ts'
import { logError } from '../../system/log.ts'
import { TypedRenames, type RunningAgent } from './typed-renames.ts'

/** Joins one running agent to the naming of the conversation that it shows. */
export class PaneNames {
  readonly #scope: RunningAgent
  readonly #typed: TypedRenames | undefined
  /** The names, by handle and revision, that a hook has given this agent. */
  readonly #given = new Set<string>()
  /** The name that it was known to draw at its last hook. */
  #drawnAtHook: string | undefined
  /** The conversation over which it draws a title that came from another. */
  #inherited: { handle: string; title: string } | undefined
  #firstPrompt: { handle: string; text: string } | undefined
  #plugin: { take: (rename: Rename) => void } | undefined
  #onPluginBack: (() => void) | undefined

  constructor(scope: RunningAgent) {
    this.#scope = scope
    const { typedRename } = ADAPTERS[scope.watcher.kind].naming
    this.#typed =
      typedRename &&
      new TypedRenames(
        scope,
        typedRename,
        () => this.#conversation(),
        (conversation) => this.#isWorthTyping(conversation),
      )
  }

  /** The pane has been found to hold this saved conversation. Its own titles come first, and may make one needless. */
  held(handle: string, firstPrompt: string | undefined): void {
    const { incoming, writeBack } = this.#scope.naming
    this.#firstPrompt = firstPrompt === undefined ? undefined : { handle, text: firstPrompt }
    writeBack.reconsider(handle)
    this.noteWriting()
    incoming
      .check(handle)
      .then((log) => {
        if (log?.isInherited && log.shown !== undefined) this.#inherited = { handle, title: log.shown }
      })
      .finally(() => this.#requestTitle())
      .catch((error: unknown) => logError("reading an agent's titles", error))
  }

  /** The agent has done something that it records with the conversation that it shows. */
  noteWriting(): void {
    const conversation = this.#conversation()
    if (conversation) this.#scope.writing(conversation)
  }

  retitled(): void {
    this.noteWriting()
    this.#scope.pane.emit('change')
  }

  /** What to add to a `synced` name that the running agent has yet to draw. */
  lag(): Pick<Name, 'sync' | 'syncReason'> | undefined {
    const { naming } = ADAPTERS[this.#scope.watcher.kind]
    const conversation = this.#conversation()
    if (!naming.redrawsAt || conversation?.name.sync !== 'synced' || this.#draws(conversation)) return undefined
    const isTyped = this.#isWorthTyping(conversation) && naming.typedRename?.commandFor(conversation.name.text)
    const until = isTyped ? 'it is idle with an empty input box' : `its next ${naming.redrawsAt}`
    const inherited = this.#inheritedTitle(conversation)
    return inherited === undefined
      ? { sync: 'synced', syncReason: `Its own screen does not show it until ${until}.` }
      : { sync: 'pending', syncReason: `It shows "${inherited}", from another conversation, until ${until}.` }
  }

  turnBegan(): void {
    const { store, names } = this.#scope.records
    const handle = this.#conversation()?.handle
    try {
      if (handle !== undefined) store.transact(() => names.noteActivity(handle))
      if (handle === this.#firstPrompt?.handle) this.#requestTitle()
    } catch (error) {
      logError('noting a turn', error)
    }
  }

  /** Returns the name that the reporting hook should set. That overrides a `/rename`, so it is sent only when owed. */
  async answer({ typed, canRetitle }: AgentReport): Promise<string | undefined> {
    const { naming, records, watcher } = this.#scope
    const renamed = typed && records.names.findSession(watcher.kind, typed.sessionId)
    if (typed && renamed) {
      naming.incoming.mark(renamed.handle, typed.title, 'person')
      this.#scope.writing(renamed)
    }
    if (!canRetitle || watcher.identity.contestedBy) return undefined

    await naming.incoming.check(this.#conversation()?.handle ?? '')
    const { handle, name } = this.#conversation() ?? {}
    if (name?.sync === undefined || name.sync === 'unsynced') return undefined
    this.#drawnAtHook = name.text
    this.#inherited = undefined
    this.#scope.pane.emit('change')
    if (canRetitle.at === 'start') return name.text === canRetitle.title ? undefined : name.text
    // Claude Code can have the title and still show the old one, so each name is given once whatever it says.
    const key = `${handle} ${name.revision}`
    if (this.#given.has(key)) return undefined
    this.#given.add(key)
    return name.text
  }

  /** Waits, for the agent's plugin, until there is a name to set. */
  nextRename(signal: AbortSignal): Promise<Rename> {
    this.#onPluginBack?.()
    return new Promise((take, reject) => {
      const plugin = (this.#plugin = { take })
      signal.addEventListener('abort', () => {
        if (this.#plugin === plugin) this.#plugin = undefined
        reject(signal.reason)
      })
    })
  }

  /** Has the agent's plugin set the name, which also redraws it. False when there is none, or it went meanwhile. */
  async tell(rename: Rename, signal: AbortSignal): Promise<boolean> {
    const plugin = this.#plugin
    if (!plugin) return false
    this.#plugin = undefined
    return new Promise((resolve, reject) => {
      this.#onPluginBack = () => resolve(true)
      void this.#scope.process.exited.then(() => resolve(false))
      signal.addEventListener('abort', () => reject(signal.reason))
      plugin.take(rename)
    })
  }

  end(): void {
    this.#plugin = undefined
    this.#typed?.end()
  }

  #draws({ name, write }: ConversationRecord): boolean {
    // A name that never had to be written is one that was typed in the agent.
    return this.#typed
      ? this.#scope.watcher.drawsTitle(name.text)
      : write.cycles === 0 || this.#drawnAtHook === name.text
  }

  #inheritedTitle({ handle }: ConversationRecord): string | undefined {
    const title = this.#inherited?.handle === handle ? this.#inherited.title : undefined
    return title === undefined || !this.#typed || this.#scope.watcher.drawsTitle(title) ? title : undefined
  }

  #isWorthTyping(conversation: ConversationRecord): boolean {
    return conversation.name.source === 'user' || this.#inheritedTitle(conversation) !== undefined
  }

  #requestTitle(): void {
    if (this.#firstPrompt) this.#scope.naming.generation.request(this.#firstPrompt.handle, this.#firstPrompt.text)
  }

  #conversation(): ConversationRecord | undefined {
    const { records, pane } = this.#scope
    const record = records.panes.find(pane.id)
    return record && conversationOf(records, record)
  }
}
