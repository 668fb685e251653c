import { randomUUID } from 'node:crypto'
import type { ChatImage } from '../../../src-shared/chat.ts'
import { CallsignError, messageOf } from '../../../src-shared/errors.ts'
import { hasEnded, type LastTurn } from '../../../src-shared/model.ts'
import type { Outgoing } from '../../panes/pane-progress.ts'
import type { ChatProgram } from './chat-program.ts'
import { ownCommand } from './commands.ts'
import type { ChatScope } from './scope.ts'

/**
 * Keeps each message from when it is written until its agent has taken it, and sends them in order. One that the agent
 * drops stays, and is sent again only when a person says so. Its text is saved, and its images are not.
 */
export class Outbox {
  readonly #scope: ChatScope
  readonly #program: ChatProgram
  readonly #images = new Map<string, ChatImage[]>()
  /** The one whose agent has yet to say that it has it. */
  #sendingId: string | undefined
  #holds = 0

  constructor(scope: ChatScope, program: ChatProgram) {
    this.#scope = scope
    this.#program = program
    program.on('run', (run) => run.on('took', (id) => this.remove(id)).on('turnEnded', (how) => this.#afterTurn(how)))
    scope.state.on('change', () => queueMicrotask(() => void this.#sendNext()))
  }

  get all(): Outgoing[] {
    return this.#scope.state.now.outbox ?? []
  }

  /** Returns its id. */
  add(text: string, images: ChatImage[]): string {
    const id = randomUUID()
    this.#images.set(id, images)
    this.#scope.state.setOutbox([...this.all, { id, text, images: images.length || undefined }])
    return id
  }

  find(id: string): Outgoing | undefined {
    return this.all.find((message) => message.id === id)
  }

  /** Under a new id, since an agent passes over one that it has seen. */
  sendAgain(id: string): void {
    const [{ text }, images = []] = [this.requireUnsent(id), this.#images.get(id)]
    if (text === '' && images.length === 0)
      throw new CallsignError('INVALID_INPUT', 'Its images were not kept. Attach them again.')
    this.add(text, images)
    this.remove(id)
  }

  requireUnsent(id: string): Outgoing {
    const message = this.find(id)
    if (message?.unsent === undefined)
      throw new CallsignError('NOT_FOUND', 'That message is no longer waiting to be sent.')
    return message
  }

  remove(id: string): void {
    this.#images.delete(id)
    if (this.find(id)) this.#scope.state.setOutbox(this.all.filter((message) => message.id !== id))
  }

  giveUpOnSent(unsent: string): void {
    this.#change(({ stage }) => stage !== undefined, { unsent })
  }

  /** Nothing is sent meanwhile. */
  async holdDuring(work: () => Promise<void>): Promise<void> {
    this.#holds++
    await work()
      .finally(() => this.#holds--)
      .finally(() => void this.#sendNext())
  }

  /** What is left then would wait for ever, and hold up every `send`. If the agent does take one later, that removes it. */
  #afterTurn({ outcome }: LastTurn): void {
    if (outcome !== 'done')
      return this.giveUpOnSent(`The turn ${outcome === 'failed' ? 'failed' : 'was interrupted'} first.`)
    this.#change(({ id, stage }) => stage !== undefined && id !== this.#sendingId, {
      unsent: 'The turn ended without it.',
    })
  }

  #change(isWanted: (message: Outgoing) => boolean, changes: Partial<Outgoing>): void {
    const wanted = this.all.filter((message) => message.unsent === undefined && isWanted(message))
    if (wanted.length > 0)
      this.#scope.state.setOutbox(this.all.map((one) => (wanted.includes(one) ? { ...one, ...changes } : one)))
  }

  async #sendNext(): Promise<void> {
    const { state, requests } = this.#scope
    const { run } = this.#program
    if (hasEnded(state.now.state))
      return this.#change(() => true, { unsent: 'The agent ended before it had taken this.' })
    const next = this.all.find(({ stage, unsent }) => stage === undefined && unsent === undefined)
    const isGated = requests.all.length > requests.asks.length
    if (!next || this.#sendingId !== undefined || this.#holds > 0 || !run?.isOpen || isGated || state.owesFirstPrompt)
      return
    const { id, text } = next
    const isIt = (message: Outgoing): boolean => message.id === id
    const command = ownCommand(this.#scope, this.#program, text)
    this.#sendingId = id
    try {
      // Before it goes, or the next core could send it again.
      this.#change(isIt, { stage: 'sent' })
      await (command
        ? command().then(() => this.remove(id))
        : run.send({ id, text, images: this.#images.get(id) ?? [] }))
      this.#change(isIt, { stage: 'accepted' })
    } catch (error) {
      this.#change(isIt, { unsent: messageOf(error) })
    }
    this.#sendingId = undefined
    await this.#sendNext()
  }
}
