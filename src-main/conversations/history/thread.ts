import { createBirpc, type BirpcReturn } from 'birpc'
import { EventEmitter, once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'
import { CallsignError, messageOf } from '../../../src-shared/errors.ts'
import { BUNDLES } from '../../system/bundles.ts'
import { logError } from '../../system/log.ts'
import type { CoreCalls, ThreadCalls, ThreadData } from './thread-calls.ts'

/** It stops between two pieces of a log, so this is passed only when a disk hangs. */
const STOP_LIMIT_MS = 3000
const RESTART_MS = { first: 100, most: 10 * 60_000 }
/** Reading makes much short-lived garbage, and by default V8 lets a hundred megabytes of it pile up. */
const YOUNG_HEAP_MB = 16
/** No caller waits longer for a thread to be replaced. */
const PATIENCE_MS = 2000

export type Calls = BirpcReturn<ThreadCalls, CoreCalls>

/** The worker thread that reads the agents' stores. If it dies, another takes its place. */
export class HistoryThread extends EventEmitter<{ restart: [] }> {
  readonly #data: ThreadData
  readonly #core: CoreCalls
  #running: { worker: Worker; calls: Calls } | undefined
  #restart: NodeJS.Timeout | undefined
  #restartMs = RESTART_MS.first

  constructor(data: ThreadData, core: CoreCalls) {
    super()
    this.setMaxListeners(0)
    this.#data = data
    this.#core = core
    this.#start()
  }

  /** Every question can be asked twice, so one that the thread dies on goes to the next. */
  async ask<T>(question: (calls: Calls) => Promise<T>, isSecondTry: boolean = false): Promise<T> {
    if (!this.#running && this.#restart) {
      await once(this, 'restart', { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => undefined)
    }
    const calls = this.#running?.calls
    if (!calls) throw new CallsignError('STORE_FAILED', 'History cannot be read just now. core.log may say why.')
    try {
      return await question(calls)
    } catch (error) {
      if (calls.$closed && !isSecondTry) return this.ask(question, true)
      throw new CallsignError('STORE_FAILED', messageOf(error))
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#restart)
    const running = this.#running
    this.#running = this.#restart = undefined
    if (!running) return
    const withinLimit = (step: Promise<unknown>): Promise<unknown> =>
      Promise.race([step.catch(() => undefined), sleep(STOP_LIMIT_MS, undefined, { ref: false })])
    await withinLimit(running.calls.close())
    await withinLimit(running.worker.terminate())
  }

  #start(): void {
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_HEAP_MB }
    const worker = new Worker(BUNDLES.historyWorker, { workerData: this.#data, resourceLimits })
    const calls = createBirpc<ThreadCalls, CoreCalls>(this.#core, {
      post: (data) => worker.postMessage(data),
      on: (receive) => void worker.on('message', receive),
      timeout: -1,
    })
    this.#running = { worker, calls }
    worker.on('error', (error) => logError('reading history', error))
    worker.on('exit', () => {
      calls.$close(new Error('History cannot be read just now.'))
      if (this.#running?.worker !== worker) return
      this.#running = undefined
      this.#restart = setTimeout(() => {
        this.#start()
        this.emit('restart')
      }, this.#restartMs)
      this.#restartMs = Math.min(this.#restartMs * 4, RESTART_MS.most)
    })
  }
}
