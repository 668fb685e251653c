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
