import { stat } from 'node:fs/promises'
import pLimit, { type LimitFunction } from 'p-limit'
import { parseJson } from '../../../src-shared/json.ts'
import type { Checkpoints } from '../../conversations/history/agent-history.ts'
import { isMissing } from '../../system/files.ts'
import { logPieces, type LogPosition } from './json-lines.ts'

/** The records looked for here are short. A long line holds an image or a tool's output. */
const MAX_LINE_BYTES = 256 * 1024

export interface Fold<State> {
  /** Only lines that match are parsed. */
  wanted: RegExp
  begin(): State
  step(state: State, record: unknown): void
}

interface Checkpoint<State> {
  version?: string
  position?: LogPosition
  state: State
}

/** Folds the records of growing logs into a state for each, reading every byte once. */
export class LogTails<State> {
  readonly #checkpoints: Checkpoints
  readonly #locks = new Map<string, LimitFunction>()

  constructor(checkpoints: Checkpoints) {
    this.#checkpoints = checkpoints
  }

  /** A missing file has no records. */
  async read(path: string, fold: Fold<State>): Promise<State> {
    const lock = this.#locks.get(path) ?? pLimit(1)
    this.#locks.set(path, lock)
    try {
      return await lock(() => this.#readNew(path, fold))
    } finally {
      if (lock.activeCount + lock.pendingCount === 0) this.#locks.delete(path)
    }
  }

  async #readNew(path: string, fold: Fold<State>): Promise<State> {
    const stats = await stat(path).catch((error: unknown) => {
      if (!isMissing(error)) throw error
    })
    if (!stats) return fold.begin()
    const version = `${stats.size} ${stats.ctimeMs}`
    const saved = this.#checkpoints.get(path) as Checkpoint<State> | undefined
    if (saved?.version === version) return saved.state

    const now: Checkpoint<State> = saved ?? { state: fold.begin() }
    for await (const piece of logPieces(path, MAX_LINE_BYTES, now.position)) {
      if (piece.isStart) now.state = fold.begin()
      for (const line of piece.lines) if (fold.wanted.test(line)) fold.step(now.state, parseJson(line))
      now.position = await piece.position()
    }
    this.#checkpoints.set(path, { ...now, version })
    return now.state
  }
}
