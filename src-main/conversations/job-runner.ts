import { logError } from '../system/log.ts'

/** After a fault of our own, such as a full disk, so that a job which cannot be saved is not tried in a tight loop. */
const FAULT_PAUSE_MS = 30_000

export interface JobQueue<Job> {
  what: string
  /** The most urgent job that is due, else when the next will be. The queue is the store, so it survives a restart. */
  next(now: number): { job: Job } | { at: number } | undefined
  run(job: Job, signal: AbortSignal): Promise<void>
}

/** Runs saved jobs one at a time, each when it is due. With none waiting it holds no timer. */
export class JobRunner<Job> {
  readonly #queue: JobQueue<Job>
  readonly #stopped = new AbortController()
  #timer: NodeJS.Timeout | undefined
  #running: Promise<void> | undefined

  constructor(queue: JobQueue<Job>) {
    this.#queue = queue
  }

  /** Looks for work, once the present call stack, which may be in a transaction, has unwound. */
  wake(delayMs: number = 0): void {
    if (this.#running || this.#stopped.signal.aborted) return
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.#step(), Math.min(delayMs, 2 ** 31 - 1))
  }

  async stop(): Promise<void> {
    this.#stopped.abort(new Error('Callsign stopped.'))
    clearTimeout(this.#timer)
    await this.#running
  }

  #step(): void {
    const next = this.#queue.next(Date.now())
    if (!next) return
    if ('at' in next) return this.wake(next.at - Date.now())
    const finish = (pauseMs: number): void => {
      this.#running = undefined
      this.wake(pauseMs)
    }
    this.#running = this.#queue.run(next.job, this.#stopped.signal).then(
      () => finish(0),
      (error: unknown) => {
        logError(this.#queue.what, error)
        finish(FAULT_PAUSE_MS)
      },
    )
  }
}
