interface CsiParser {
  registerCsiHandler(id: { final: string }, handler: (params: (number | number[])[]) => boolean): unknown
}

/** Scroll, insert and delete lines, repeat, and tab: xterm does these once for each unit of their count. */
const REPEATING = ['S', 'T', 'L', 'M', 'b', 'I', 'Z']
/** Beyond any real screen. */
const MAX_COUNT = 10_000

/** Drops a sequence whose count would keep the parser, and so every pane, busy for minutes. */
export function ignoreRunawaySequences(parser: CsiParser): void {
  for (const final of REPEATING)
    parser.registerCsiHandler({ final }, ([count]) => typeof count === 'number' && count > MAX_COUNT)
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
