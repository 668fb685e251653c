import { setTimeout as sleep } from 'node:timers/promises'
import { resolveHome } from '../../../src-client/address.ts'
import { CoreClient } from '../../../src-client/socket-client.ts'
import type { Rename } from '../../../src-shared/contract/operations.ts'
import { toFailure } from '../../../src-shared/errors.ts'
import { leaveReport } from './missed-reports.ts'

/** Names one start of one agent, so that a report cannot land on a later process in the same pane. */
export const LAUNCH_VARIABLE = 'CALLSIGN_LAUNCH'

/** How often a plugin looks for a core while there is none. */
const LOOK_FOR_CORE_MS = 500

const isNoCore = (error: unknown): boolean => toFailure(error).code === 'NOT_RUNNING'

/** For code that runs inside an agent or as its hook. It reaches whichever core runs, and no report waits for one. */
export class Reporter {
  readonly #home = resolveHome()
  readonly #launch = process.env[LAUNCH_VARIABLE] ?? ''
  #client: Promise<CoreClient> | undefined
  #isClosed = false

  async report(payload: unknown): Promise<{ title?: string }> {
    const [launch, at] = [this.#launch, Date.now()]
    try {
      return await (await this.#connect()).call('report', { launch, payload })
    } catch (error) {
      if (!isNoCore(error) || this.#isClosed) throw error
      leaveReport(this.#home, { launch, at, payload })
      // A core that has started meanwhile has looked for such reports already, and any report makes it look again.
      await this.#connect()
        .then((client) => client.call('report', { launch, payload: null }))
        .catch(() => undefined)
      return {}
    }
  }

  async nextRename(): Promise<Rename> {
    for (; ; await sleep(LOOK_FOR_CORE_MS, undefined, { ref: false })) {
      try {
        return await (await this.#connect()).call('nextRename', { launch: this.#launch })
      } catch (error) {
        if (!isNoCore(error) || this.#isClosed) throw error
      }
    }
  }

  close(): void {
    this.#isClosed = true
    this.#client?.then((client) => client.close()).catch(() => undefined)
  }

  #connect(): Promise<CoreClient> {
    const forget = (): void => (this.#client = undefined)
    return (this.#client ??= CoreClient.connect(this.#home).then(
      (client) => client.once('close', forget),
      (error: unknown) => {
        forget()
        throw error
      },
    ))
  }
}
