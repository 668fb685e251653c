import { EventEmitter } from 'node:events'
import { version as ownVersion } from '../../../package.json'
import { systemCodeOf } from '../../../src-shared/errors.ts'
import type { UpdateAnswer, UpdateState } from '../../../src-shared/update.ts'
import { log } from '../../system/log.ts'
import type { Quitter } from '../quit.ts'
import { causeOf } from './problems.ts'
import { Releases } from './releases.ts'

type Step = (signal: AbortSignal) => Promise<void>

/** An update, from the check to the restart. Each step after the check waits for the user's word. */
export class Updates extends EventEmitter<{ change: [] }> {
  state: UpdateState | undefined
  readonly #quitter: Quitter
  #releases: Releases | undefined
  /** What `proceed` does. */
  #next: (() => void) | undefined
  #running: AbortController | undefined
  #announced: string | undefined

  constructor(quitter: Quitter) {
    super()
    this.#quitter = quitter
  }

  /** For a person who asks, and so is told whatever comes of it. */
  check(): void {
    if (this.#running || this.state?.stage === 'ready') return
    this.#run('Could not check for updates.', async (signal) => {
      const releases = (this.#releases ??= Releases.open())
      if (!releases) return this.#show({ stage: 'unsupported' })
      this.#show({ stage: 'checking' })
      const version = await releases.newer(signal)
      if (version === undefined) this.#show({ stage: 'current', version: ownVersion })
      else this.#offerDownload(releases, version)
    })
  }

  /** Speaks only of a new version, and of each only once. */
  async checkQuietly(): Promise<void> {
    const isIdle = (): boolean => this.state === undefined || this.state.stage === 'current'
    if (!isIdle()) return
    try {
      const releases = (this.#releases ??= Releases.open())
      const version = await releases?.newer()
      if (releases && version && version !== this.#announced && isIdle()) this.#offerDownload(releases, version)
    } catch (error) {
      // To be offline is no fault.
      log('update check failed', { code: systemCodeOf(error) })
    }
  }

  answer(answer: UpdateAnswer): void {
    if (answer === 'proceed') return this.#next?.()
    if (this.state?.stage === 'installing') return
    this.#running?.abort()
    this.#show(undefined)
  }

  #offerDownload(releases: Releases, version: string): void {
    this.#announced = version
    const download: Step = async (signal) => {
      const showProgress = (percent: number): void => this.#show({ stage: 'downloading', version, percent })
      showProgress(0)
      this.#offerInstall(releases, version, await releases.download(signal, showProgress))
    }
    this.#show({ stage: 'available', version }, () => this.#run(`Could not download Callsign ${version}.`, download))
  }

  #offerInstall(releases: Releases, version: string, downloaded: string): void {
    const install: Step = async () => {
      this.#show({ stage: 'installing', version })
      const parting = await this.#quitter.askToRestart()
      if (!parting) return this.#offerInstall(releases, version, downloaded)
      await releases.install(downloaded)
      this.#quitter.quitNow(parting, () => releases.exit())
    }
    this.#show({ stage: 'ready', version }, () => this.#run(`Could not install Callsign ${version}.`, install))
  }

  /** A step that fails can be tried again. */
  #run(failure: string, step: Step): void {
    const { signal } = (this.#running = new AbortController())
    void step(signal)
      .catch((error: unknown) => {
        if (signal.aborted) return
        this.#show({ stage: 'failed', problem: `${failure} ${causeOf(error)}` }, () => this.#run(failure, step))
      })
      .finally(() => (this.#running = undefined))
  }

  #show(state: UpdateState | undefined, next?: () => void): void {
    this.state = state
    this.#next = next
    this.emit('change')
  }
}
