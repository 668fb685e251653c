import { CELL_WORDS, ONE_COLUMN, type Line } from './xterm-internals.ts'

/** The C library maps a block this large by itself, and unmaps it when it is freed. Only the part in use costs anything. */
const SLAB_WORDS = (33 * 2 ** 20) / Uint32Array.BYTES_PER_ELEMENT

/** Room for many lines that are needed for a moment. With a buffer each, their memory would stay with the process. */
export class LineSlab {
  #free = new Uint32Array(0)

  /** At least `cols` wide, since xterm would widen a line over its neighbours. */
  copyOf(line: Line, cols: number): Line {
    const length = Math.max(line.length, cols)
    const words = length * CELL_WORDS
    if (this.#free.length < words) this.#free = new Uint32Array(SLAB_WORDS)
    const cells = this.#free.subarray(0, words)
    this.#free = this.#free.subarray(words)
    cells.set(line._data)
    for (let word = line._data.length; word < words; word += CELL_WORDS) cells[word] = ONE_COLUMN
    return Object.assign(Object.create(Object.getPrototypeOf(line) as object) as Line, line, {
      length,
      _data: cells,
      _combined: { ...line._combined },
      _extendedAttrs: { ...line._extendedAttrs },
    })
  }
}
