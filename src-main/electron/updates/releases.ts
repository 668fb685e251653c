import type { AppUpdater } from 'electron-updater'
import { createRequire } from 'node:module'
import { requestAborter } from './abort-requests.ts'
import { ownFormat, type Format } from './formats.ts'
import type * as Library from './library.ts'

/** The library's own limit waits for an event that Electron's requests never send. */
const CHECK_LIMIT_MS = 15_000
/** For a download that makes no progress. */
const STALL_LIMIT_MS = 60_000

/** The releases of the repository that the build names, through electron-updater. */
export class Releases {
  readonly #format: Format
  readonly #library = createRequire(import.meta.url)('./updater.cjs') as typeof Library
  readonly #updater: AppUpdater
  readonly #abortRequests: (reason: Error) => void

  /** Undefined, with nothing loaded, when this app cannot be updated. */
  static open(): Releases | undefined {
    const format = ownFormat()
    return format && new Releases(format)
  }

  private constructor(format: Format) {
    this.#format = format
    const updater = (this.#updater = format.updater(this.#library))
    this.#abortRequests = requestAborter(updater)
    updater.logger = null
    updater.autoDownload = false
    updater.autoInstallOnAppQuit = false
    updater.disableWebInstaller = true
    // It would send an id by which this installation could be followed.
    updater.requestHeaders = { 'x-user-staging-id': 'none' }
    // Its session is not the page's, and would download dictionaries too.
    updater.netSession.setSpellCheckerLanguages([])
  }

  /** The latest version, if that is newer than this app. */
  async newer(signal?: AbortSignal): Promise<string | undefined> {
    const found = await this.#within(CHECK_LIMIT_MS, signal, () => this.#updater.checkForUpdates())
    return found?.isUpdateAvailable ? found.updateInfo.version : undefined
  }

  /** Of what `newer` found. Resolves to the file, once that has matched the release's checksum. */
  async download(signal: AbortSignal, onProgress: (percent: number) => void): Promise<string> {
    const [file = ''] = await this.#within(STALL_LIMIT_MS, signal, (limit, token) => {
      this.#updater.removeAllListeners('download-progress').on('download-progress', ({ percent }) => {
        if (token.cancelled) return
        limit.refresh()
        onProgress(Math.floor(percent))
      })
      return this.#updater.downloadUpdate(token)
    })
    return file
  }

  async install(downloaded: string): Promise<void> {
    await this.#format.install?.(downloaded)
  }

  exit(): void {
    this.#format.exit(this.#updater)
  }

  async #within<T>(
    limitMs: number,
    signal: AbortSignal | undefined,
    request: (limit: NodeJS.Timeout, token: Library.CancellationToken) => Promise<T>,
  ): Promise<T> {
    const { promise: givenUp, reject } = Promise.withResolvers<never>()
    const token = new this.#library.CancellationToken()
    const giveUp = (why: string): void => {
      const reason = new Error(why)
      reject(reason)
      // Or a partial download that fails would be followed by a whole one.
      token.cancel()
      this.#abortRequests(reason)
    }
    const cancel = (): void => giveUp('It was cancelled.')
    const limit = setTimeout(() => giveUp(`The server did not answer within ${limitMs / 1000} seconds.`), limitMs)
    signal?.addEventListener('abort', cancel)
    try {
      return await Promise.race([givenUp, request(limit, token)])
    } finally {
      clearTimeout(limit)
      signal?.removeEventListener('abort', cancel)
    }
  }
}
