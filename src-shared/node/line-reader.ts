const NEWLINE = 0x0a

/** Splits bytes into lines, holding no more than `maxBytes` of any one. */
export class LineReader {
  readonly #maxBytes: number
  #parts: Buffer[] = []
  #length = 0

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes
  }

  /** Of the line that has not ended yet. */
  get heldBytes(): number {
    return this.#length
  }

  /** The line that has not ended yet, or nothing once it is over the limit. */
  held(): string {
    return (this.#parts.length === 1 ? (this.#parts[0] ?? '') : Buffer.concat(this.#parts)).toString()
  }

  /** Yields each line that `chunk` completes, and `undefined` once for each line that outgrows the limit. */
  *read(chunk: Buffer): Generator<string | undefined> {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start)
      const end = newline === -1 ? chunk.length : newline
      const wasWithinLimit = this.#length <= this.#maxBytes
      this.#length += end - start
      if (this.#length <= this.#maxBytes) {
        this.#parts.push(chunk.subarray(start, end))
      } else if (wasWithinLimit) {
        this.#parts = []
        yield undefined
      }
      if (newline === -1) return
      const line = this.#length <= this.#maxBytes ? this.held() : undefined
      this.#parts = []
      this.#length = 0
      start = newline + 1
      if (line !== undefined) yield line
    }
  }
}
