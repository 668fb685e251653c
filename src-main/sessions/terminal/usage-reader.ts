import { mkdirSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { AgentKind } from '../../../src-shared/kinds.ts'
import { ADAPTERS } from '../../agents/adapters.ts'
import { UsageTail } from '../../agents/logs/usage-tail.ts'
import type { AgentUsage } from '../../agents/usage.ts'
import type { StatedUsage } from '../../conversations/usage.ts'
import type { Records } from '../../panes/records.ts'
import { isMissing } from '../../system/files.ts'
import { FolderWatch } from '../../system/folder-watch.ts'
import { logError } from '../../system/log.ts'
import type { Identity } from '../identity.ts'
import { costInStore, saveUsageOf, type RunUsage } from '../run-usage.ts'
import { readUsageFile } from './usage-files.ts'

/** A log is written to many times a second while its agent works. */
const GATHER_MS = 200

interface ReaderScope {
  agent: AgentKind
  /** See `embedded/usage-file.ts`. */
  file: string
  records: Records
  identity: Identity
  usage: RunUsage
}

/** Reads the figures of one agent in a terminal, from its launch's file or else its log, whenever those change. */
export class UsageReader {
  readonly #scope: ReaderScope
  readonly #source: AgentUsage
  readonly #watch = new FolderWatch((path) => this.#onChange(path))
  #entries = new Map<string, StatedUsage>()
  #log: { sessionId: string; tail: UsageTail } | undefined
  #mayHaveMoved = false
  #timer: NodeJS.Timeout | undefined
  #reading: Promise<void> = Promise.resolve()
  #hasStopped = false

  constructor(scope: ReaderScope) {
    this.#scope = scope
    this.#source = ADAPTERS[scope.agent].usage ?? {}
    scope.identity.on('change', () => this.look()).on('held', () => this.look())
    if (!this.#source.readEntry) return
    try {
      mkdirSync(dirname(scope.file), { recursive: true, mode: 0o700 })
      this.#watch.add(dirname(scope.file))
    } catch (error) {
      logError('making the folder for usage', error)
    }
  }

  /** The agent has done something after which it may write to another log, as it does after a rewind. */
  look(): void {
    this.#mayHaveMoved = true
    void this.read()
  }

  /** Once, after any reading that is under way. */
  read(): Promise<void> {
    if (this.#hasStopped) return this.#reading
    return (this.#reading = this.#reading
      .then(() => this.#readNow())
      .catch((error: unknown) => (isMissing(error) ? undefined : logError("reading an agent's usage", error))))
  }

  /** Takes a last look. */
  async stop(): Promise<void> {
    const last = this.read()
    this.#hasStopped = true
    this.#watch.close()
    clearTimeout(this.#timer)
    await last
  }

  async removeFile(): Promise<void> {
    await rm(this.#scope.file, { force: true }).catch(() => undefined)
  }

  #onChange(path: string): void {
    const logPath = this.#log?.tail.path
    if (path !== this.#scope.file && !(logPath && path.startsWith(logPath))) return
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      void this.read()
    }, GATHER_MS).unref()
  }

  async #readNow(): Promise<void> {
    const { usage } = this.#scope
    if (this.#source.readEntry) await this.#readFile()
    const sessionId = usage.shown?.sessionId
    if (sessionId === undefined) return
    const entry = this.#entries.get(sessionId)
    if (entry) this.#followLog(undefined)
    const stated = entry ?? (await this.#readLog(sessionId))
    if (stated && sessionId === usage.shown?.sessionId) usage.take(stated)
    await usage.readCost()
  }

  async #readFile(): Promise<void> {
    const { agent, file, records, identity, usage } = this.#scope
    const before = this.#entries
    this.#entries = (await readUsageFile(agent, file)) ?? before
    for (const [sessionId, entry] of this.#entries) {
      if (sessionId === usage.shown?.sessionId || isDeepStrictEqual(entry, before.get(sessionId))) continue
      // The agent has turned from this one, which may since have gone on in another pane.
      const { cost = entry.cost } = await costInStore(agent, sessionId, identity.env)
      saveUsageOf(records, agent, { sessionId, stated: { cost } })
    }
  }

  async #readLog(sessionId: string): Promise<StatedUsage | undefined> {
    const { log } = this.#source
    if (log && (this.#mayHaveMoved || this.#log?.sessionId !== sessionId)) {
      this.#mayHaveMoved = false
      const path = await log.locate(sessionId, this.#scope.identity.env)
      if (path !== this.#log?.tail.path || sessionId !== this.#log?.sessionId)
        this.#followLog(path === undefined ? undefined : { sessionId, tail: new UsageTail(path, log) })
    }
    return this.#log?.tail.read()
  }

  #followLog(log: { sessionId: string; tail: UsageTail } | undefined): void {
    if (this.#log) this.#watch.remove(this.#log.tail.path)
    this.#log = log
    if (log) this.#watch.add(log.tail.path)
  }
}
