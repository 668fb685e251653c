import { stat } from 'node:fs/promises'
import { LineReader, parseJson } from '../line-reader.ts'
import { isMissing } from '../files.ts'
import { logBytes } from './json-lines.ts'

/** The records looked for here are short. A long line holds an image or a tool's output. */
const MAX_LINE_BYTES = 256 * 1024

/** Folds the records of a growing log into a state, reading each byte once. */
export class LogTail<State> {
  readonly #path: string
  readonly #wanted: RegExp
  readonly #begin: () => State
  readonly #fold: (state: State, record: unknown) => void
  #position: { inode: number; offset: number; reader: LineReader; state: State } | undefined
  #reading: Promise<unknown> = Promise.resolve()

  /** Only lines that match `wanted` are parsed. */
  constructor(path: string, wanted: RegExp, begin: () => State, fold: (state: State, record: unknown) => void) {
    this.#path = path
    this.#wanted = wanted
    this.#begin = begin
    this.#fold = fold
  }

  /** A missing file has no records. */
  read(): Promise<State> {
    const result = this.#reading.then(() => this.#readNew())
    this.#reading = result.catch(() => undefined)
    return result
  }

  async #readNew(): Promise<State> {
    const stats = await stat(this.#path).catch((error: unknown) => {
      if (!isMissing(error)) throw error
    })
    if (!stats) return this.#begin()
    // The file was replaced or cut short.
    if (this.#position?.inode !== stats.ino || stats.size < this.#position.offset) {
      this.#position = { inode: stats.ino, offset: 0, reader: new LineReader(MAX_LINE_BYTES), state: this.#begin() }
    }
    const position = this.#position
    if (stats.size === position.offset) return position.state
    for await (const chunk of logBytes(this.#path, position.offset)) {
      position.offset += chunk.length
      for (const line of position.reader.read(chunk)) {
        if (line !== undefined && this.#wanted.test(line)) this.#fold(position.state, parseJson(line))
      }
    }
    // The bytes of a compressed log are not those that were counted.
    if (this.#path.endsWith('.zst')) position.offset = stats.size
    return position.state
  }
}
