import type { Terminal } from '@xterm/headless'
import { CELL_WORDS, HAS_EXTENDED, internalsOf, ONE_COLUMN } from './xterm-internals.ts'

const DELETE = 0x7f
/** What xterm remembers of a narrow character, for a mark that may follow it. */
const AFTER_NARROW = 2

/**
 * Writes ASCII that fits on its line straight into the cells, which is most output. For each character xterm would look up
 * a width, a character set and a link. Anything else is left to it.
 */
export function printPlainTextDirectly(terminal: Terminal): void {
  const {
    _inputHandler: input,
    _bufferService: service,
    _charsetService: charsets,
    coreService,
  } = internalsOf(terminal)
  const parser = input._parser

  const printIfPlain = (codePoints: Uint32Array, start: number, end: number): boolean => {
    const buffer = service.buffers.active
    const { fg, bg } = input._curAttrData
    const from = buffer.x
    const to = from + end - start
    if (to > service.cols || bg & HAS_EXTENDED || charsets.charset || coreService.modes.insertMode) return false
    const line = buffer.lines.get(buffer.ybase + buffer.y)
    // Half of a wide character would be left at either end.
    if (!line || (from > 0 && line.getWidth(from - 1) === 2) || (to < service.cols && line.getWidth(to) === 0))
      return false
    const cells = line._data
    for (let index = start, word = from * CELL_WORDS; index < end; index++) {
      const codePoint = codePoints[index] ?? 0
      // xterm writes the same cells again.
      if (codePoint >= DELETE) return false
      cells[word++] = codePoint | ONE_COLUMN
      cells[word++] = fg
      cells[word++] = bg
    }
    line._cacheValid = false
    buffer.x = to
    parser.precedingJoinState = AFTER_NARROW
    return true
  }
  parser.setPrintHandler((codePoints, start, end) => {
    if (!printIfPlain(codePoints, start, end)) input.print(codePoints, start, end)
  })
}
