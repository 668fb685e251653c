import type { AgentSignal } from './adapter.ts'

type Status = Pick<AgentSignal, 'state' | 'ended'>

export interface StatusMemory {
  main: Status
  blockedParts: string[]
  workingParts?: string[]
  message?: string
  hasBackgroundTasks?: boolean
}

/** Claude Code goes on saying "working" at its prompt for as long as such a task lives, which may be a server. */
const ONLY_IN_BACKGROUND = /^(\d+ (shell|monitor)s?(, | and )?)+ still running$/

function statusOf(state: string, message: string | undefined): Status {
  switch (state) {
    case 'working':
      return ONLY_IN_BACKGROUND.test(message ?? '') ? { state: 'idle', ended: { outcome: 'done' } } : { state }
    case 'done':
      return { state: 'idle', ended: { outcome: 'done' } }
    case 'error':
      return { state: 'idle', ended: { outcome: 'failed', error: message } }
    case 'idle':
    case 'blocked':
      return { state }
    default:
      return {}
  }
}

/**
 * Folds one app's OSC 7501 reports (`state=blocked:app=codex:id=startup/trust`) into a state. A report with an id
 * is about one part of the app, and counts only while that part waits for a person.
 */
export class ProgramStatus {
  readonly #app: string | undefined
  readonly #blockedParts: Set<string>
  readonly #workingParts: Set<string>
  #main: Status
  #message: string | undefined
  #hasBackgroundTasks: boolean | undefined

  constructor(app: string | undefined, memory?: StatusMemory) {
    this.#app = app
    this.#main = memory?.main ?? {}
    this.#blockedParts = new Set(memory?.blockedParts)
    this.#workingParts = new Set(memory?.workingParts)
    this.#message = memory?.message
    this.#hasBackgroundTasks = memory?.hasBackgroundTasks
  }

  get memory(): StatusMemory {
    const [blockedParts, workingParts] = [[...this.#blockedParts], [...this.#workingParts]]
    return {
      main: this.#main,
      blockedParts,
      workingParts,
      message: this.#message,
      hasBackgroundTasks: this.#hasBackgroundTasks,
    }
  }

  /** What it says that it waits for. */
  get message(): string | undefined {
    return this.#message
  }

  /** It is at its prompt, and says that a shell or a monitor still runs. */
  get hasBackgroundTasks(): boolean {
    return this.#hasBackgroundTasks ?? false
  }

  get hasWorkingParts(): boolean {
    return this.#workingParts.size > 0
  }

  /** Empty while the app has reported no state, and for another app's report. */
  read(report: string): Status {
    // A message is in base64, which has "+" and "=".
    const fields = new URLSearchParams(report.replaceAll('+', '%2B').replaceAll(':', '&'))
    if (this.#app === undefined || (fields.get('app') ?? this.#app) !== this.#app) return {}
    const message = Buffer.from(fields.get('msg') ?? '', 'base64').toString() || undefined
    const status = statusOf(fields.get('state') ?? '', message)
    const part = fields.get('id')
    if (part === null) this.#message = status.state === 'blocked' ? message : undefined
    else if (status.state === 'working') this.#workingParts.add(part)
    else if (status.state !== 'blocked') this.#workingParts.delete(part)
    if (part === null) this.#hasBackgroundTasks = fields.get('state') === 'working' && status.state === 'idle'
    if (part === null) this.#main = status
    else if (status.state === 'blocked') this.#blockedParts.add(part)
    else this.#blockedParts.delete(part)
    return this.#blockedParts.size > 0 ? { state: 'blocked' } : this.#main
  }
}
