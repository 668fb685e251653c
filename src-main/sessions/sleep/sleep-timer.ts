import { CallsignError } from '../../../src-shared/errors.ts'
import type { Session } from '../../panes/session.ts'
import { logError } from '../../system/log.ts'
import { putToSleep, type SleepScope } from './put-to-sleep.ts'

const LONGEST_TIMER_MS = 2 ** 31 - 1

/** Puts each agent to sleep that has been idle, and shown in no window, for as long as the settings say. */
export class SleepTimer {
  readonly #scope: SleepScope
  /** By the signal of each window's connection. */
  readonly #shown = new Map<AbortSignal, string[]>()
  /** When each last left a window, or was found to be unfit. Nothing tells of the end of its background work. */
  readonly #countsFrom = new WeakMap<Session, number>()
  /** What windows showed before this is not known. */
  readonly #startedAt = Date.now()
  #timer: NodeJS.Timeout | undefined
  #isLooking = false
  #isClosed = false

  constructor(scope: SleepScope) {
    this.#scope = scope
    scope.sessions.on('change', () => this.#expectOne())
    scope.settings.on('change', () => this.#plan())
    this.#expectOne()
  }

  /** All that one window shows, until it says otherwise or goes. */
  show(window: AbortSignal, paneIds: string[]): void {
    if (window.aborted) return
    if (!this.#shown.has(window)) window.addEventListener('abort', () => this.#hide(window))
    this.#hide(window)
    this.#shown.set(window, paneIds)
  }

  close(): void {
    this.#isClosed = true
    clearTimeout(this.#timer)
  }

  get #afterMs(): number {
    return (this.#scope.settings.state.values.panes.sleepAfterMinutes || Infinity) * 60_000
  }

  #hide(window: AbortSignal): void {
    const paneIds = this.#shown.get(window) ?? []
    this.#shown.delete(window)
    for (const session of this.#scope.sessions.opened)
      if (paneIds.includes(session.paneId)) this.#countsFrom.set(session, Date.now())
    this.#expectOne()
  }

  #dueAt(session: Session): number {
    if (session.state !== 'idle' || [...this.#shown.values()].flat().includes(session.paneId)) return Infinity
    const { since, usedAt = 0, keepAwake } = session.status
    if (keepAwake) return Infinity
    return Math.max(since, usedAt, this.#countsFrom.get(session) ?? this.#startedAt) + this.#afterMs
  }

  /** Whatever has just happened makes no pane due before a timer that is already set. */
  #expectOne(): void {
    if (!this.#timer) this.#lookIn(this.#afterMs)
  }

  #plan(): void {
    this.#lookIn(Math.min(...this.#scope.sessions.opened.map((session) => this.#dueAt(session))) - Date.now())
  }

  #lookIn(ms: number): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (ms === Infinity || this.#isLooking || this.#isClosed) return
    this.#timer = setTimeout(() => void this.#look(), Math.min(Math.max(ms, 0), LONGEST_TIMER_MS)).unref()
  }

  async #look(): Promise<void> {
    this.#isLooking = true
    for (const session of this.#scope.sessions.opened) {
      const isDue = (): boolean => !this.#isClosed && this.#dueAt(session) <= Date.now()
      if (!isDue()) continue
      await putToSleep(this.#scope, session.paneId, isDue).catch((error: unknown) => {
        if (!(error instanceof CallsignError) && !this.#isClosed) logError('putting an agent to sleep', error)
      })
      this.#countsFrom.set(session, Date.now())
    }
    this.#isLooking = false
    this.#plan()
  }
}
