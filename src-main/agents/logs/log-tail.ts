import { stat } from 'node:fs/promises'
import { isDeepStrictEqual } from 'node:util'
import pLimit, { type LimitFunction } from 'p-limit'
import { parseJson } from '../../../src-shared/json.ts'
import type { Checkpoints } from '../../conversations/history/agent-history.ts'
import { isMissing } from '../../system/files.ts'
import { logPieces, type LogPiece, type LogPosition } from './json-lines.ts'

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

function foldLines<State>(fold: Fold<State>, state: State, lines: string[]): void {
  for (const line of lines) {
    if (line.length > MAX_LINE_BYTES || !fold.wanted.test(line)) continue
    if (Buffer.byteLength(line) <= MAX_LINE_BYTES) fold.step(state, parseJson(line))
  }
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

  /** Passes on the pieces that another reader gets `from` a place, and folds any that `read` would come to next. */
  async *overhear(
    path: string,
    fold: Fold<State>,
    pieces: AsyncIterable<LogPiece>,
    from: LogPosition | undefined,
  ): AsyncGenerator<LogPiece> {
    let start = from
    for await (const piece of pieces) {
      const position = await piece.position()
      const saved = this.#checkpoints.get(path) as Checkpoint<State> | undefined
      const isNext = piece.isStart ? !saved : saved && isDeepStrictEqual(saved.position, start)
      if (isNext && !this.#locks.has(path)) {
        const state = saved?.state ?? fold.begin()
        foldLines(fold, state, piece.lines)
        this.#checkpoints.set(path, { state, position })
      }
      start = position
      yield { ...piece, position: async () => position }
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
      foldLines(fold, now.state, piece.lines)
      now.position = await piece.position()
    }
    this.#checkpoints.set(path, { ...now, version })
    return now.state
  }
}
