import { expect } from 'vitest'
import type { Neighbours } from '../../../src-main/panes/pane-sessions.ts'
import type { PaneRecord } from '../../../src-main/panes/pane-table.ts'
import type { Records } from '../../../src-main/panes/records.ts'
import type { Session, Submission } from '../../../src-main/panes/session.ts'
import { SessionState } from '../../../src-main/sessions/session-state.ts'

/** A session with no terminal, whose state and text the test sets. */
export class ScriptedSession extends SessionState implements Session {
  readonly callerEnv = undefined
  /** How long its program takes to shut down. */
  endsAfterMs = 0
  isRunning = false
  readonly #neighbours: Neighbours
  #text = ''

  constructor(pane: PaneRecord, records: Records, neighbours: Neighbours) {
    super(pane, records)
    this.#neighbours = neighbours
  }

  get status() {
    return { ...this.now, state: this.state }
  }

  become(state: 'idle' | 'working' | 'blocked') {
    this.agentReported(state, undefined, [])
  }

  show(text: string) {
    this.#text += text
    this.noteText()
  }

  async start() {
    this.starting()
    await this.#neighbours.predecessorEnded
    this.isRunning = true
    this.become('idle')
  }

  async end() {
    this.stopSaving()
    await new Promise((resolve) => setTimeout(resolve, this.endsAfterMs))
    this.isRunning = false
  }

  close() {
    this.markClosed()
    return this.end()
  }

  async submit({ text }: Submission, signal: AbortSignal) {
    await this.untilState((state) => state === 'idle', signal)
    this.show(`> ${text}\n`)
    this.become('working')
  }

  text = async () => this.#text
  check = async () => undefined
  flush = async () => undefined
  busyWith = async () => undefined
  folder = async () => undefined
  submitFirstPrompt = () => expect.unreachable()
  leave = () => expect.unreachable()
  lose = () => expect.unreachable()
  sendKeys = () => expect.unreachable()
  attach = () => expect.unreachable()
}
