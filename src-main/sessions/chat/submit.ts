import { randomUUID } from 'node:crypto'
import { CallsignError, toFailure } from '../../../src-shared/errors.ts'
import type { PaneState } from '../../../src-shared/model.ts'
import type { Submission } from '../../panes/session.ts'
import type { ChatProgram } from './chat-program.ts'
import { ownCommand } from './commands.ts'
import type { Outbox } from './outbox.ts'
import type { ChatScope } from './scope.ts'

function blockedError(paneId: string): CallsignError {
  const message = `The pane ${paneId} is waiting for an answer. Nothing was sent. \`callsign show ${paneId}\` says what it asks, and \`callsign answer\` answers.`
  return new CallsignError('BLOCKED', message, { paneId })
}

/** Sends a script's text, or a first prompt, and tells its sender what became of it. */
export class Submitter {
  readonly #scope: ChatScope
  readonly #program: ChatProgram
  readonly #outbox: Outbox
  /** A text has gone to an idle agent, whose turn has yet to show. */
  #isBeginning = false

  constructor(scope: ChatScope, program: ChatProgram, outbox: Outbox) {
    this.#scope = scope
    this.#program = program
    this.#outbox = outbox
  }

  async submit({ text, wait, patient, onTyped, onSubmitted }: Submission, signal: AbortSignal): Promise<void> {
    const { paneId, state } = this.#scope
    if (text.trim() === '') throw new CallsignError('INVALID_INPUT', 'A chat takes no empty message.')
    const isReady = (now: PaneState): boolean => {
      if (now === 'blocked' && !patient) throw blockedError(paneId)
      const { isOpen, heard } = this.#program.run ?? {}
      if (!isOpen || this.#isBeginning || (state.owesFirstPrompt && !patient)) return false
      const isWaiting = !patient && this.#outbox.all.some(({ unsent }) => unsent === undefined)
      return now === 'idle' ? !heard?.isInTurn && !isWaiting : now === 'working' && !wait
    }
    do await state.untilState(isReady, signal)
    while (!isReady(state.now.state))

    const command = ownCommand(this.#scope, this.#program, text)
    onTyped?.()
    if (command) {
      await command()
      await state.untilState((now) => now !== 'starting', signal)
      return onSubmitted?.()
    }
    await (state.now.state === 'idle' ? this.#beginTurn(text, signal) : this.#joinTurn(text, signal))
    onSubmitted?.()
    if (wait) await state.until(() => this.#hasTurnEnded(), signal)
  }

  async #beginTurn(text: string, signal: AbortSignal): Promise<void> {
    const { paneId, state } = this.#scope
    const { turns } = state.now
    const refusal = new AbortController()
    this.#isBeginning = true
    this.#program.run?.send({ id: randomUUID(), text, images: [] }).catch((error: unknown) => {
      const { code, message } = toFailure(error)
      // An exit is told by the pane's state, with its cause.
      if (code !== 'EXITED')
        refusal.abort(new CallsignError('TURN_FAILED', `The agent refused the text. ${message}`, { paneId }))
    })
    try {
      await state.untilState(() => state.now.turns > turns, AbortSignal.any([signal, refusal.signal]))
    } finally {
      this.#isBeginning = false
      state.emit('change')
    }
  }

  /** The agent takes it only at its next step, and the outbox keeps it until then. */
  async #joinTurn(text: string, signal: AbortSignal): Promise<void> {
    const { paneId, state } = this.#scope
    const id = this.#outbox.add(text, [])
    await state.until(() => {
      const { stage, unsent } = this.#outbox.find(id) ?? { stage: 'accepted' }
      if (unsent === undefined) return stage === 'accepted'
      throw new CallsignError('TURN_FAILED', `The text was not taken, and waits in pane ${paneId}. ${unsent}`, {
        paneId,
      })
    }, signal)
  }

  #hasTurnEnded(): boolean {
    const { paneId, state } = this.#scope
    const { last } = state.now.turn
    if (last?.outcome !== 'failed') return state.now.state !== 'working'
    throw new CallsignError('TURN_FAILED', `The turn in pane ${paneId} failed. ${last.error}`, { paneId })
  }
}
