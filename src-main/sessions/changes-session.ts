import { CallsignError } from '../../src-shared/errors.ts'
import type { Attachment, Session, SessionStatus } from '../panes/session.ts'
import { notAskingError } from './requests.ts'
import { SessionState } from './session-state.ts'

const nothing = (): Promise<undefined> => Promise.resolve(undefined)

/** A Changes pane has no process. Its window asks for what it shows. */
export class ChangesSession extends SessionState implements Session {
  readonly isRunning = false
  readonly callerEnv = undefined
  readonly request = undefined
  readonly start = nothing
  readonly check = nothing
  readonly flush = nothing
  readonly end = nothing
  readonly leave = nothing
  readonly lose = nothing
  readonly whyAwake = nothing
  readonly sleep = nothing
  readonly busyWith = nothing
  readonly folder = nothing

  get status(): SessionStatus {
    return this.now
  }

  async close(): Promise<void> {
    this.markClosed()
  }

  async hasUnsavedDraft(): Promise<boolean> {
    return false
  }

  /** Its state never changes, so a wait for another would have no end. */
  override async until(isMet: () => boolean): Promise<void> {
    if (!isMet()) throw this.#noProgram()
  }

  attach(): Attachment {
    throw this.#noProgram()
  }

  submitFirstPrompt(): void {
    throw this.#noProgram()
  }

  submit(): Promise<void> {
    return Promise.reject(this.#noProgram())
  }

  sendKeys(): Promise<void> {
    return Promise.reject(this.#noProgram())
  }

  answer(): Promise<void> {
    return Promise.reject(notAskingError())
  }

  interrupt(): Promise<void> {
    return Promise.reject(this.#noProgram())
  }

  text(): Promise<string> {
    return Promise.reject(this.#noProgram())
  }

  #noProgram(): CallsignError {
    const { paneId } = this
    const message = `The pane ${paneId} shows changes, and runs no program. \`callsign changes ${paneId}\` prints them.`
    return new CallsignError('UNSUPPORTED', message, { paneId })
  }
}
