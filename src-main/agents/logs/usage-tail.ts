import { stat } from 'node:fs/promises'
import { parseJson } from '../../../src-shared/json.ts'
import { restated, type StatedUsage } from '../../conversations/usage.ts'
import type { UsageLog } from '../usage.ts'
import { logPieces, type LogPosition } from './json-lines.ts'

/** A longer line holds an image or a tool's output. */
const MAX_LINE_BYTES = 256 * 1024
/** How far from a log's end its figures are looked for, at each try. */
const TAIL_BYTES = [256 * 1024, 2 * 1024 * 1024, 16 * 1024 * 1024]

/** The latest figures in one growing log. It begins near the end, and then reads only what has been added. */
export class UsageTail {
  readonly path: string
  readonly #log: UsageLog
  #position: LogPosition | undefined
  #stated: StatedUsage = {}

  constructor(path: string, log: UsageLog) {
    this.path = path
    this.#log = log
  }

  async read(): Promise<StatedUsage> {
    if (this.#position) return this.#readFrom(this.#position)
    const { size } = await stat(this.path)
    for (const length of TAIL_BYTES) {
      this.#stated = {}
      const { model, contextTokens } = await this.#readFrom({ offset: Math.max(0, size - length) })
      if (length >= size || (model !== undefined && contextTokens !== undefined)) break
    }
    return this.#stated
  }

  async #readFrom(from: LogPosition): Promise<StatedUsage> {
    // A whole log that has no count, as after a rewind, does not leave an earlier one standing.
    if (from.offset === 0) this.#stated = { contextTokens: null }
    for await (const piece of logPieces(this.path, MAX_LINE_BYTES, from)) {
      for (const line of piece.lines) {
        const stated = this.#log.wanted.test(line) ? this.#log.read(parseJson(line)) : undefined
        if (stated) this.#stated = restated(this.#stated, stated)
      }
      this.#position = await piece.position()
    }
    return this.#stated
  }
}
