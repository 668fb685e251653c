import type { Terminal } from '@xterm/headless'
import { deserialize, serialize } from 'node:v8'
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import type { Size } from '../../src-shared/protocol.ts'
import { LineSlab } from './line-slab.ts'
import { packLine, unpackLine } from './packed-line.ts'
import {
  internalsOf,
  type Attributes,
  type Internals,
  type Line,
  type LineBuffer,
  type Ring,
} from './xterm-internals.ts'

/** Compressing this many takes well under a millisecond. */
const BLOCK_LINES = 256

/** Neighbouring packed lines, compressed. It stands in the place of each. */
class Block {
  /** A string, since V8 gives its own heap back to the system, and the C library keeps what a buffer had. */
  readonly #deflated: string

  constructor(lines: string[]) {
    this.#deflated = deflateRawSync(serialize(lines), { level: 1 }).toString('latin1')
  }

  get lines(): string[] {
    return deserialize(inflateRawSync(Buffer.from(this.#deflated, 'latin1'))) as string[]
  }
}

type Entry = Line | string | Block

interface Lent {
  packed?: string
  line: Line
}

/**
 * Keeps a terminal's scrollback small. xterm goes on counting and trimming it, but a line is packed as it leaves the
 * screen, and xterm's object for it becomes the new blank line. So a long scrollback is never held as cells, and output
 * never has to bring it back.
 */
export class Scrollback {
  readonly #service: Internals['_bufferService']
  readonly #attributes: Attributes
  #buffer!: LineBuffer
  /** The buffer's own lines, of which xterm must see only what `#lineAt` gives. */
  #entries!: Ring<Entry>
  #entryAt!: (index: number) => Entry | undefined
  #blank: Line | undefined
  /** The last two lines that were read. A reader holds no more at once. */
  readonly #lent: [Lent, Lent]

  constructor(terminal: Terminal) {
    const { _bufferService: service, _inputHandler: input } = internalsOf(terminal)
    this.#service = service
    this.#attributes = input._curAttrData
    this.#takeBuffer()
    this.#lent = [
      { line: this.#buffer.getBlankLine(this.#attributes) },
      { line: this.#buffer.getBlankLine(this.#attributes) },
    ]
    // A full reset makes a new buffer.
    service.buffers.onBufferActivate(() => service.buffers.normal === this.#buffer || this.#takeBuffer())
    const scroll = service.scroll.bind(service)
    service.scroll = (erased, isWrapped = false) => {
      const { hasScrollback, scrollTop } = service.buffers.active
      if (hasScrollback && scrollTop === 0) this.#scroll(erased, isWrapped)
      else scroll(erased, isWrapped)
    }
  }

  /** Yields after each block. Reading a line undoes this for its block. */
  *compress(): Generator<void> {
    this.#forgetTrimmed()
    const lines: string[] = []
    for (let index = 0; index < this.#buffer.ybase; index++) {
      const entry = this.#entryAt(index)
      if (typeof entry !== 'string') lines.length = 0
      else if (lines.push(entry) === BLOCK_LINES) {
        const block = new Block(lines.splice(0))
        for (let back = 0; back < BLOCK_LINES; back++) this.#entries.set(index - back, block)
        yield
      }
    }
  }

  #takeBuffer(): void {
    const buffer = (this.#buffer = this.#service.buffers.normal)
    this.#entries = buffer.lines
    this.#entryAt = buffer.lines.get.bind(buffer.lines)
    buffer.lines.get = (index) => this.#lineAt(index)
    const setWrapped = buffer.setWrapped.bind(buffer)
    // An erase up to the last column asks this of a line of scrollback, by a slip of xterm's.
    buffer.setWrapped = (index, isWrapped) => index >= buffer.ybase && setWrapped(index, isWrapped)
    const resize = buffer.resize.bind(buffer)
    buffer.resize = (cols, rows) => this.#whileUnpacked({ cols, rows }, () => resize(cols, rows))
  }

  /** As xterm's own, for a region that begins at the top of the main screen. */
  #scroll(erased: Attributes, isWrapped: boolean): void {
    const buffer = this.#buffer
    const entries = this.#entries
    let blank = this.#blank
    if (blank?.length !== this.#service.cols || blank._data[1] !== erased.fg || blank._data[2] !== erased.bg)
      blank = this.#blank = buffer.getBlankLine(erased)
    // The newest line of scrollback is left as it is, since xterm may still be writing its end.
    const line = buffer.ybase > 0 ? (this.#entryAt(buffer.ybase - 1) as Line) : blank.clone()
    if (buffer.ybase > 0) entries.set(buffer.ybase - 1, packLine(line))
    line.copyFrom(blank, true)
    line._isWrapped = isWrapped
    const below = buffer.ybase + buffer.scrollBottom + 1
    if (!entries.isFull) buffer.ydisp = ++buffer.ybase
    if (below === entries.length) entries.push(line)
    else entries.splice(below, 0, line)
  }

  #lineAt(index: number): Line | undefined {
    const entry = this.#inflatedAt(index)
    if (typeof entry !== 'string') return entry
    // An index past the screen's end has come round to the oldest lines, and xterm would write there.
    if (index >= this.#buffer.ybase) return undefined
    if (this.#lent[0].packed !== entry) this.#lent.reverse()
    const lent = this.#lent[0]
    if (lent.packed !== entry) unpackLine((lent.packed = entry), lent.line, this.#attributes.extended)
    return lent.line
  }

  #inflatedAt(index: number): Line | string | undefined {
    const entry = this.#entryAt(index)
    if (!(entry instanceof Block)) return entry
    // Its first lines may have been trimmed.
    let last = index
    while (this.#entryAt(last + 1) === entry) last++
    const { lines } = entry
    for (; this.#entryAt(last) === entry; last--) this.#entries.set(last, lines.pop())
    return this.#entryAt(index) as string
  }

  /** xterm reflows all lines in place at a new width, and otherwise only moves some to and from the screen. */
  #whileUnpacked({ cols, rows }: Size, resize: () => void): void {
    const [buffer, entries, slab] = [this.#buffer, this.#entries, new LineSlab()]
    const reflows = cols !== buffer._cols
    for (let index = reflows ? 0 : Math.max(buffer.ybase - rows - 1, 0); index < buffer.ybase; index++) {
      const line = this.#lineAt(index) as Line
      entries.set(index, reflows ? slab.copyOf(line, cols) : line.clone())
    }
    resize()
    buffer._memoryCleanupQueue.clear()
    for (let index = 0; index < entries.length; index++) {
      const line = this.#entryAt(index) as Entry
      if (typeof line === 'string' || line instanceof Block) continue
      entries.set(index, index < buffer.ybase - 1 ? packLine(line) : line.clone())
    }
    // Narrowed with no scrollback, xterm counts lines that it has no room for, and leaves a hole once it is given some.
    while (entries.length < buffer.ybase + rows && !entries.isFull) entries.push(buffer.getBlankLine(this.#attributes))
    this.#forgetTrimmed()
  }

  /** xterm holds them until their places are used again. */
  #forgetTrimmed(): void {
    for (let index = this.#entries.length; index < this.#entries.maxLength; index++) this.#entries.set(index, undefined)
  }
}
