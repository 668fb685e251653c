import type { Terminal } from '@xterm/headless'

/* What xterm has no public way to reach. Its version is pinned, and the tests of screens fail if these move. */

/** A cell is three words: its content, and then its foreground and background, each with some of its flags. */
export const CELL_WORDS = 3
/** In the content, above the code point. */
export const IS_COMBINED = 1 << 21
export const ONE_COLUMN = 1 << 22
/** In the background: the cell has an `Extended`. */
export const HAS_EXTENDED = 1 << 28

/** An underline's style and colour, and a link. */
export interface Extended {
  _ext: number
  _urlId: number
  clone(): Extended
}

export interface Attributes {
  fg: number
  bg: number
  extended: Extended
}

export interface Line {
  length: number
  _data: Uint32Array
  _isWrapped: boolean
  /** By column. */
  _combined: Record<number, string | undefined>
  _extendedAttrs: Record<number, Extended | undefined>
  /** Of its text. */
  _cacheValid: boolean
  getWidth(column: number): number
  copyFrom(line: Line, isBlank: boolean): void
  clone(): Line
}

/** The scrollback and then the screen. When it is full, a new entry pushes out the oldest. */
export interface Ring<Entry> {
  length: number
  maxLength: number
  isFull: boolean
  get(index: number): Entry | undefined
  set(index: number, entry: Entry | undefined): void
  push(entry: Entry): void
  splice(start: number, deleteCount: number, entry: Entry): void
}

export interface LineBuffer {
  lines: Ring<Line>
  x: number
  y: number
  /** How many of the lines are scrollback. */
  ybase: number
  ydisp: number
  hasScrollback: boolean
  scrollTop: number
  scrollBottom: number
  savedX: number
  savedY: number
  tabs: Record<number, boolean | undefined>
  /** Until its resize has ended, the old width. */
  _cols: number
  _memoryCleanupQueue: { clear(): void }
  getBlankLine(attributes: Attributes): Line
  setWrapped(index: number, isWrapped: boolean): void
  resize(cols: number, rows: number): void
}

export interface Internals {
  buffer: LineBuffer
  coreService: { modes: { insertMode: boolean } }
  _bufferService: {
    cols: number
    buffers: { active: LineBuffer; normal: LineBuffer; onBufferActivate(listener: () => void): unknown }
    scroll(erased: Attributes, isWrapped?: boolean): void
  }
  _charsetService: { charset?: object; glevel: number; charsets: (Record<string, string> | undefined)[] }
  _inputHandler: {
    _curAttrData: Attributes
    _parser: {
      precedingJoinState: number
      setPrintHandler(print: (codePoints: Uint32Array, start: number, end: number) => void): void
    }
    print(codePoints: Uint32Array, start: number, end: number): void
  }
  _writeBuffer: { writeSync(data: Uint8Array): void }
}

export function internalsOf(terminal: Terminal): Internals {
  return Reflect.get(terminal, '_core') as Internals
}
