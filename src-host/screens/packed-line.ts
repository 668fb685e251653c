import { CELL_WORDS, HAS_EXTENDED, IS_COMBINED, ONE_COLUMN, type Extended, type Line } from './xterm-internals.ts'

/*
 * A line as a string of bytes, with all that xterm knows of it. xterm spends 12 bytes on a cell, and this about one.
 *
 * It begins with the line's length and whether it is wrapped. A byte from FIRST_PLAIN on is then a narrow character, and
 * any other is one of the marks below, followed by its data. The last cell is repeated to the line's end.
 */

const FOREGROUND = 0
const BACKGROUND = 1
const EXTENDED = 2
/** The text of the cell that follows. */
const COMBINED = 3
const CELL = 4
const FIRST_PLAIN = 5

const HEADER_BYTES = 4
/** Of a cell with every mark, apart from its combined text. */
const MOST_CELL_BYTES = 32

let bytes = Buffer.allocUnsafeSlow(0)
let words = new DataView(bytes.buffer)

function makeRoom(length: number): void {
  if (length <= bytes.length) return
  const larger = Buffer.allocUnsafeSlow(length * 2)
  bytes.copy(larger)
  bytes = larger
  words = new DataView(larger.buffer)
}

/** Where the run of equal cells that ends the line begins, plus that one cell. */
function wordsToKeep({ _data: cells, length }: Line): number {
  let last = (length - 1) * CELL_WORDS
  const [content, fg, bg] = [cells[last] ?? 0, cells[last + 1], cells[last + 2] ?? 0]
  if (content & IS_COMBINED || bg & HAS_EXTENDED) return last + CELL_WORDS
  while (last > 0 && cells[last - 3] === content && cells[last - 2] === fg && cells[last - 1] === bg) last -= CELL_WORDS
  return last + CELL_WORDS
}

export function packLine(line: Line): string {
  const cells = line._data
  const end = wordsToKeep(line)
  const room = HEADER_BYTES + line.length * MOST_CELL_BYTES
  makeRoom(room)
  words.setUint32(0, line.length * 2 + Number(line._isWrapped))
  let at = HEADER_BYTES
  let fg = 0
  let bg = 0
  let extended: Extended | undefined
  for (let word = 0; word < end; word += CELL_WORDS) {
    if (cells[word + 1] !== fg) at = put(at, FOREGROUND, (fg = cells[word + 1] ?? 0))
    if (cells[word + 2] !== bg) at = put(at, BACKGROUND, (bg = cells[word + 2] ?? 0))
    if (bg & HAS_EXTENDED && line._extendedAttrs[word / CELL_WORDS] !== extended) {
      extended = line._extendedAttrs[word / CELL_WORDS]
      at = put(at, EXTENDED, extended?._ext ?? 0)
      words.setInt32(at, extended?._urlId ?? 0)
      at += 4
    }
    const content = cells[word] ?? 0
    if (content >= ONE_COLUMN + FIRST_PLAIN && content <= ONE_COLUMN + 0xff) {
      bytes[at++] = content
      continue
    }
    if (content & IS_COMBINED) {
      const text = line._combined[word / CELL_WORDS] ?? ''
      makeRoom(at + text.length * 2 + room)
      at = put(at, COMBINED, text.length * 2)
      at += bytes.write(text, at, 'utf16le')
    }
    at = put(at, CELL, content)
  }
  return bytes.toString('latin1', 0, at)
}

function put(at: number, mark: number, word: number): number {
  bytes[at] = mark
  words.setInt32(at + 1, word)
  return at + 5
}

/** Overwrites `line`. `anyExtended` is only copied, since xterm does not export the class. */
export function unpackLine(packed: string, line: Line, anyExtended: Extended): void {
  makeRoom(packed.length)
  const end = bytes.write(packed, 'latin1')
  const header = words.getUint32(0)
  line.length = header >>> 1
  line._isWrapped = (header & 1) === 1
  line._combined = {}
  line._extendedAttrs = {}
  line._cacheValid = false
  if (line._data.length !== line.length * CELL_WORDS) line._data = new Uint32Array(line.length * CELL_WORDS)
  const cells = line._data
  let word = 0
  let fg = 0
  let bg = 0
  let extended = anyExtended
  for (let at = HEADER_BYTES; at < end;) {
    const mark = bytes[at++] ?? 0
    let value = ONE_COLUMN + mark
    if (mark < FIRST_PLAIN) {
      value = words.getInt32(at)
      at += 4
    }
    if (mark >= CELL) {
      if (bg & HAS_EXTENDED) line._extendedAttrs[word / CELL_WORDS] = extended
      cells[word++] = value
      cells[word++] = fg
      cells[word++] = bg
    } else if (mark === FOREGROUND) fg = value
    else if (mark === BACKGROUND) bg = value
    else if (mark === COMBINED) line._combined[word / CELL_WORDS] = bytes.toString('utf16le', at, (at += value))
    else {
      extended = Object.assign(anyExtended.clone(), { _ext: value, _urlId: words.getInt32(at) })
      at += 4
    }
  }
  for (; word < cells.length; word++) cells[word] = cells[word - CELL_WORDS] ?? 0
}
