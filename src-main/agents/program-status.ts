import type { AgentState } from './adapter.ts'

const STATES: Record<string, AgentState> = {
  idle: 'idle',
  done: 'idle',
  error: 'idle',
  working: 'working',
  blocked: 'blocked',
}

/**
 * Folds one app's OSC 7501 reports (`state=blocked:app=codex:id=startup/trust`) into a state. A report with an id
 * is about one part of the app, and counts only while that part waits for a person.
 */
export class ProgramStatus {
  readonly #app: string | undefined
  readonly #blockedParts = new Set<string>()
  #main: AgentState | undefined

  constructor(app: string | undefined) {
    this.#app = app
  }

  /** Undefined while the app has reported no state, and for another app's report. */
  read(report: string): AgentState | undefined {
    const fields = new URLSearchParams(report.replaceAll(':', '&'))
    if (this.#app === undefined || (fields.get('app') ?? this.#app) !== this.#app) return undefined
    const state = STATES[fields.get('state') ?? '']
    const part = fields.get('id')
    if (part === null) this.#main = state
    else if (state === 'blocked') this.#blockedParts.add(part)
    else this.#blockedParts.delete(part)
    return this.#blockedParts.size > 0 ? 'blocked' : this.#main
  }
}
