import { NO_OFFER, type ChatEvent, type ChatImage, type ChatItem, type ChatState } from '../../../src-shared/chat.ts'
import { CallsignError, messageOf } from '../../../src-shared/errors.ts'
import type { ChatChoices } from '../../agents/chat.ts'
import type { WholeItem } from '../../conversations/chat/items.ts'
import type { Chat } from '../../panes/chat.ts'
import type { GivenAnswer } from '../../panes/session.ts'
import type { ChatProgram } from './chat-program.ts'
import type { ChatRun } from './chat-run.ts'
import { withOwnCommands } from './commands.ts'
import { follow } from './follower.ts'
import { TO_TERMINAL } from './gates.ts'
import type { Outbox } from './outbox.ts'
import type { ChatScope } from './scope.ts'

/** What a person can do with a chat, and what its window is shown. */
export class ChatControls implements Chat {
  readonly #scope: ChatScope
  readonly #program: ChatProgram
  readonly #outbox: Outbox

  constructor(scope: ChatScope, program: ChatProgram, outbox: Outbox) {
    this.#scope = scope
    this.#program = program
    this.#outbox = outbox
  }

  /** An agent keeps its model through a resume by itself, unless an argument that the user has overruled says otherwise. */
  get choices(): ChatChoices {
    const [saved, offer] = [this.#program.content.chat, this.#program.run?.heard.offer]
    return {
      model: saved?.model && (offer?.model ?? saved.model),
      permissionMode: offer?.permissionMode ?? saved?.permissionMode,
    }
  }

  async items(): Promise<readonly ChatItem[]> {
    await this.#scope.transcript.read()
    return this.#scope.transcript.items.all
  }

  item(id: string): WholeItem | undefined {
    return this.#scope.transcript.items.get(id)
  }

  follow(send: (event: ChatEvent) => void): () => void {
    return follow(this.#scope, () => this.#describe(), send)
  }

  post(text: string, images: ChatImage[]): void {
    if (text.trim() === '' && images.length === 0) throw new CallsignError('INVALID_INPUT', 'The message is empty.')
    void this.#program.start()
    this.#outbox.add(text, images)
    this.setDraft('')
  }

  sendAgain(messageId: string): void {
    this.#outbox.requireUnsent(messageId)
    void this.#program.start()
    this.#outbox.sendAgain(messageId)
  }

  discard(messageId: string): void {
    this.#outbox.remove(this.#outbox.requireUnsent(messageId).id)
  }

  setDraft(text: string): void {
    const { state } = this.#scope
    state.setDraft(text)
    state.noteUse()
    if (text !== '' && state.now.state === 'asleep') void this.#program.start()
  }

  choose(choices: ChatChoices): Promise<void> {
    return this.#scope.state.whileInUse(() => this.#choose(choices))
  }

  async #choose(choices: ChatChoices): Promise<void> {
    const { state } = this.#scope
    if (state.now.sleep) await state.untilState((now) => now !== 'starting', new AbortController().signal)
    const { driver, heard } = this.#requireRun()
    const { permissionMode } = choices
    if (permissionMode !== undefined && !heard.offer.permissionModes.some(({ id }) => id === permissionMode))
      throw new CallsignError('INVALID_INPUT', `It has no permission mode called "${permissionMode}".`)
    await driver.choose(choices).catch(refused)
    this.#program.saveChoices(choices)
  }

  async answer(given: GivenAnswer, openTerminal: () => Promise<void>): Promise<void> {
    await this.#scope.requests.answer(given, async (outcome) => {
      if ('ask' in outcome) return this.#requireRun().driver.answer(outcome.ask, outcome.verdict).catch(refused)
      const { gate, choice } = outcome
      if (choice === TO_TERMINAL) await openTerminal()
      else if (gate.gate === 'trust') await this.#program.answerTrust(gate.folder, choice === 'allow')
    })
    await this.#program.run?.published
  }

  async interrupt(signal: AbortSignal): Promise<void> {
    const { state } = this.#scope
    const { run } = this.#program
    if (!run?.isOpen) return
    await this.#outbox.holdDuring(async () => {
      const refusal = new AbortController()
      // One that ends by itself just then is no longer there to interrupt.
      run.interrupt().catch((error: unknown) => run.heard.isInTurn && refusal.abort(refusalOf(error)))
      await state.until(
        () => !state.now.turn.underWay && !(run.isOpen && run.heard.isInTurn),
        AbortSignal.any([signal, refusal.signal]),
      )
      await run.published
    })
  }

  #requireRun(): ChatRun {
    const { run } = this.#program
    if (run?.isOpen) return run
    throw new CallsignError('EXITED', 'Its agent is not running just now.', { paneId: this.#scope.paneId })
  }

  #describe(): ChatState {
    const { state, requests, transcript } = this.#scope
    const { firstPrompt, draft = '', setup } = state.now
    const offer = this.#program.run?.heard.offer ?? NO_OFFER
    const isListed = offer.model === undefined || offer.models.some(({ id }) => id === offer.model)
    const first = firstPrompt && state.owesFirstPrompt ? [{ id: 'first', text: firstPrompt.text }] : []
    return {
      ...offer,
      models: isListed ? offer.models : [{ id: offer.model ?? '', label: offer.model ?? '' }, ...offer.models],
      commands: withOwnCommands(offer.commands),
      request: requests.shown,
      outbox: [...first, ...this.#outbox.all.map(({ stage: _stage, ...message }) => message)],
      draft,
      canInterrupt: state.now.turn.underWay ?? (requests.asks.length > 0 || undefined),
      showsTerminal: setup && true,
      problem: transcript.problem,
    }
  }
}

function refusalOf(error: unknown): CallsignError {
  return error instanceof CallsignError
    ? error
    : new CallsignError('INVALID_INPUT', `The agent refused. ${messageOf(error)}`)
}

function refused(error: unknown): never {
  throw refusalOf(error)
}
