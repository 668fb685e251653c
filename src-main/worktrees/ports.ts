import { createHash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import { firstFreeRange } from '../system/listeners/free-ports.ts'
import { logError } from '../system/log.ts'
import type { Ownership } from './ownership.ts'
import type { WorktreeRecords } from './table.ts'

/** Above the ports that tools choose by default, and below those that a system gives to outgoing connections. */
const FIRST_PORT = 20_000
const RANGES = 1200
/** A worktree has the nine after its own too, for an app of several servers. */
const RANGE_SIZE = 10
/** A pane starts without a port rather than wait longer for a git that hangs. */
const GIT_PATIENCE_MS = 5000

const GIVEN = `SELECT path, record ->> '$.task.port' AS port, record ->> 'state' = 'present' AS isPresent
  FROM worktrees WHERE port IS NOT NULL ORDER BY rowid`

interface Given {
  path: string
  port: number
  isPresent: number
}

/** Each path begins elsewhere, so that two data folders on one machine seldom choose the same. */
function candidatesFor(path: string): number[] {
  const first = createHash('sha256').update(path).digest().readUInt32BE() % RANGES
  return Array.from({ length: RANGES }, (_, step) => FIRST_PORT + ((first + step) % RANGES) * RANGE_SIZE)
}

/** Gives each checkout its `CALLSIGN_PORT` when a pane first starts there. */
export class WorktreePorts {
  readonly #records: WorktreeRecords
  readonly #ownership: Ownership
  readonly #oneAtATime = pLimit(1)

  constructor(records: WorktreeRecords, ownership: Ownership) {
    this.#records = records
    this.#ownership = ownership
  }

  /** Undefined outside a checkout. It never fails, since a pane is of use without one. */
  async portFor(folder: string): Promise<number | undefined> {
    try {
      const found = this.#ownership.find(folder)
      const checkout = await Promise.race([found, sleep(GIT_PATIENCE_MS, undefined, { ref: false })])
      if (checkout?.state !== 'present' || checkout.role === 'bare') return undefined
      return this.#heldBy(checkout.path) ?? (await this.#oneAtATime(() => this.#give(checkout.path)))
    } catch (error) {
      if (this.#records.store.isOpen) logError('finding a port for a worktree', error)
      return undefined
    }
  }

  /** Saved work that is restored beside its successor has a copy of that one's port, and the older record keeps it. */
  #heldBy(path: string): number | undefined {
    const present = this.#records.store.all<Given>(GIVEN).filter(({ isPresent }) => isPresent)
    const port = present.find((given) => given.path === path)?.port
    return present.find((given) => given.port === port)?.path === path ? port : undefined
  }

  async #give(path: string): Promise<number | undefined> {
    const held = this.#heldBy(path)
    if (held !== undefined) return held
    const { store, worktrees } = this.#records
    const given = store.all<Given>(GIVEN)
    const everGiven = new Set(given.map(({ port }) => port))
    const inUse = new Set(given.flatMap(({ port, isPresent }) => (isPresent ? port : [])))
    // A worktree that has gone may come back, so its port is taken only when there is no other.
    const candidates = candidatesFor(path)
      .filter((port) => !inUse.has(port))
      .sort((one, other) => Number(everGiven.has(one)) - Number(everGiven.has(other)))
    const port = await firstFreeRange(candidates, RANGE_SIZE)
    store.transact(() => worktrees.amendTask(path, { port }))
    return port
  }
}
