import type { PtyProcess } from '../../../src-host/ptys/pty-process.ts'
import type { AgentNaming } from '../../agents/naming.ts'
import type { ConversationRecord } from '../../conversations/conversations.ts'
import type { Naming } from '../../conversations/naming.ts'
import type { Records } from '../../panes/records.ts'
import { logError } from '../../system/log.ts'
import type { AgentWatcher } from './agent-watcher.ts'
import { bracketed, SubmittedLines } from './keys.ts'
import type { LivePane } from './live-pane.ts'

/** A key this recent may not have been drawn yet, and the person may be about to press another. */
const HANDS_OFF_MS = 1000
const LOOK_AFTER_MS = 300

type Rules = NonNullable<AgentNaming['typedRename']>

export interface RunningAgent {
  records: Records
  naming: Naming
  pane: LivePane
  process: PtyProcess
  watcher: AgentWatcher
  writing(conversation: ConversationRecord): void
}

/**
 * For an agent whose running UI changes its title only by a typed command. It notes when a person types that
 * command, and types it itself, but only into an input box that the screen shows to be empty. Each one typed becomes
 * what Up recalls there, so it is typed only for a name that is `isWorthTyping`.
 */
export class TypedRenames {
  readonly #agent: RunningAgent
  readonly #rules: Rules
  readonly #conversation: () => ConversationRecord | undefined
  readonly #isWorthTyping: (conversation: ConversationRecord) => boolean
  readonly #lines = new SubmittedLines()
  #previousLine = ''
  #lastKeyAt = -Infinity
  /** The handle and revision of the name that was typed last. Each is typed once. */
  #typed = ''
  #isOwed = false
  #timer: NodeJS.Timeout | undefined
  #ended = false

  constructor(
    agent: RunningAgent,
    rules: Rules,
    conversation: () => ConversationRecord | undefined,
    isWorthTyping: (conversation: ConversationRecord) => boolean,
  ) {
    this.#isWorthTyping = isWorthTyping
    this.#agent = agent
    this.#rules = rules
    this.#conversation = conversation
    agent.records.store.on('commit', this.#lookSoon)
    agent.pane.on('change', this.#lookSoon).on('screenChange', this.#onScreen)
    agent.process.on('key', this.#onKey)
  }

  end(): void {
    this.#ended = true
    clearTimeout(this.#timer)
    this.#agent.records.store.off('commit', this.#lookSoon)
    this.#agent.pane.off('change', this.#lookSoon).off('screenChange', this.#onScreen)
  }

  readonly #onKey = (keys: string): void => {
    this.#lastKeyAt = performance.now()
    for (const line of this.#lines.read(keys)) {
      const title = this.#rules.titleIn(line, this.#previousLine)
      const conversation = title ? this.#conversation() : undefined
      if (title && conversation) {
        this.#agent.naming.incoming.mark(conversation.handle, title, 'person')
        this.#agent.writing(conversation)
      }
      this.#previousLine = line
    }
  }

  readonly #onScreen = (): void => {
    if (this.#isOwed) this.#lookSoon()
  }

  readonly #lookSoon = (): void => {
    if (this.#ended) return
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      this.#agent.pane.inTurn(() => this.#redraw()).catch((error: unknown) => logError('redrawing a name', error))
    }, LOOK_AFTER_MS)
  }

  /** Only a name that the agent's store already has, so that this can never undo a later one. */
  #owed(): { handle: string; text: string; key: string; command: string } | undefined {
    const { pane, watcher } = this.#agent
    const conversation = this.#ended ? undefined : this.#conversation()
    if (!conversation || !this.#isWorthTyping(conversation)) return undefined
    const { handle, sessionId, name } = conversation
    if (name.sync !== 'synced' || pane.state !== 'idle' || !watcher.identity.isShowing(sessionId)) return undefined
    const [key, command] = [`${handle} ${name.revision}`, this.#rules.commandFor(name.text)]
    const isDrawn = key === this.#typed || watcher.drawsTitle(name.text)
    return isDrawn || command === undefined ? undefined : { handle, text: name.text, key, command }
  }

  async #isInputEmpty(): Promise<boolean> {
    const { pane, process } = this.#agent
    const { placeholderAfter } = await pane.screen.capture(1)
    if (performance.now() - this.#lastKeyAt < HANDS_OFF_MS) {
      this.#lookSoon()
      return false
    }
    const isDrawnUpToDate = process.lastOutputAt > this.#lastKeyAt && pane.screen.backlog === 0
    return isDrawnUpToDate && placeholderAfter === this.#rules.prompt
  }

  async #redraw(): Promise<void> {
    const { process, naming } = this.#agent
    const owed = this.#owed()
    this.#isOwed = owed !== undefined
    // The screen first, so that a person's typing does not have the agent's store read again and again.
    if (!owed || !(await this.#isInputEmpty())) return
    await naming.incoming.check(owed.handle)
    if (!(await this.#isInputEmpty()) || this.#owed()?.key !== owed.key) return

    this.#typed = owed.key
    naming.incoming.mark(owed.handle, owed.text, 'callsign')
    // One write, so that no key of the person's can come between the command and its Enter.
    process.write(`${bracketed(owed.command)}\r`)
  }
}
