/** Gathers the text of an OSC or DCS sequence until its end. */
interface StringParser {
  put(data: Uint32Array, start: number, end: number): void
  /** Drops the text, and ignores the rest of the sequence. */
  reset(): void
}

/** The addresses of OSC 8 links. Each stays until the last of the lines that are marked for it has gone. */
interface Links {
  /** Oldest first. */
  _dataByLinkId: Map<number, { lines: { dispose(): void }[] }>
  registerLink(link: unknown): number
  addLineToLink(id: number, line: number): void
}

/** What xterm has no public way to reach. Its version is pinned, and the tests of screens fail if these move. */
interface Internals {
  cols: number
  rows: number
  options: { logLevel: string }
  /** Unlike a public handler, this one gets the very parameters that xterm's own then reads. */
  registerCsiHandler(id: { final: string }, handler: (sequence: { params: Int32Array }) => boolean): unknown
  _oscLinkService: Links
  _inputHandler: { _parser: { _oscParser: StringParser & { _id: number }; _dcsParser: StringParser } }
}

/** Scroll up and down, insert and delete lines, and tab forward and back. */
const BY_LINE = ['S', 'T', '^', 'L', 'M']
const BY_COLUMN = ['I', 'Z']
const REPEAT = 'b'

/** Of a title, a link or the like. Until its sequence ends, xterm spends over 30 bytes on each character. */
export const MAX_STRING_LENGTH = 64 * 1024
const MAX_CLIPBOARD_LENGTH = 1024 * 1024
const OSC_CLIPBOARD = 52

const MAX_LINKS = 2000
const MAX_LINES_OF_LINK = 16

/** Keeps what a sequence can cost, in work, memory and log, to the size of the screen. It takes a terminal's `parser`. */
export function ignoreRunawaySequences(parser: object): void {
  const terminal = Reflect.get(parser, '_core') as Internals
  // It would print its parser's whole state for each byte that makes no sense.
  terminal.options.logLevel = 'off'
  boundCounts(terminal)
  boundLinks(terminal['_oscLinkService'])
  const { _oscParser: osc, _dcsParser: dcs } = terminal['_inputHandler']['_parser']
  boundString(osc, () => (osc['_id'] === OSC_CLIPBOARD ? MAX_CLIPBOARD_LENGTH : MAX_STRING_LENGTH))
  boundString(dcs, () => MAX_STRING_LENGTH)
}

/** xterm does these once for each unit of their count, so each gets a small count that leaves the same screen. */
function boundCounts(terminal: Internals): void {
  const bound = (final: string, enough: (count: number) => number): unknown =>
    terminal.registerCsiHandler({ final }, ({ params }) => {
      const count = params[0] ?? 0
      params[0] = Math.min(count, enough(count))
      return false
    })
  for (const final of BY_LINE) bound(final, () => terminal.rows)
  for (const final of BY_COLUMN) bound(final, () => terminal.cols)
  bound(REPEAT, (count) => terminal.cols * terminal.rows + (count % terminal.cols))
}

/** xterm visits every mark at each scroll, and a link that is never closed, or is drawn over and over, adds them without end. */
function boundLinks(links: Links): void {
  const [register, addLine] = [links.registerLink.bind(links), links.addLineToLink.bind(links)]
  const known = links['_dataByLinkId']
  links.registerLink = (link) => {
    const [oldest] = known.size < MAX_LINKS ? [] : known.values()
    for (const line of oldest?.lines.slice() ?? []) line.dispose()
    return register(link)
  }
  links.addLineToLink = (id, line) => {
    if ((known.get(id)?.lines.length ?? 0) < MAX_LINES_OF_LINK) addLine(id, line)
  }
}

/** xterm resets such a parser as each of its sequences begins. */
function boundString(parser: StringParser, limit: () => number): void {
  const [put, reset] = [parser.put.bind(parser), parser.reset.bind(parser)]
  let length = 0
  parser.reset = () => {
    length = 0
    reset()
  }
  parser.put = (data, start, end) => {
    if (length > limit()) return
    put(data, start, end)
    length += end - start
    if (length > limit()) reset()
  }
}

interface Widths {
  version: string
  wcwidth(codepoint: number): 0 | 1 | 2
  /** From the lowest bit: whether it joins the cell before, two for the width, and the rest free for the next call. */
  charProperties(codepoint: number, preceding: number): number
}

interface Unicode {
  activeVersion: string
  register(widths: Widths): void
}

/** What Unicode's stream-safe format allows on one character. */
const MAX_MARKS = 30
const [JOINS, ONE_CELL, FREE_BITS] = [1, 2, 3]

/** Takes the addon's widths, but an endless run of combining marks moves on to new cells, and so scrolls away. */
export function boundedWidths(unicode: Unicode, addon: { activate(terminal: never): void }): void {
  const register = (widths: Widths): void => {
    unicode.register({
      version: widths.version,
      wcwidth: (codepoint) => widths.wcwidth(codepoint),
      charProperties(codepoint, preceding) {
        if (codepoint >= 0x20 && codepoint < 0x7f) return ONE_CELL
        const properties = widths.charProperties(codepoint, preceding)
        if (!(properties & JOINS)) return properties
        const marks = (preceding >> FREE_BITS) + 1
        return marks > MAX_MARKS ? ONE_CELL : properties | (marks << FREE_BITS)
      },
    })
    unicode.activeVersion = widths.version
  }
  addon.activate({ unicode: { register } } as never)
}
