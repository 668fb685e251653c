import { SerializeAddon } from '@xterm/addon-serialize'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { Terminal, type IBuffer } from '@xterm/headless'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { printPlainTextDirectly } from '../../src-host/screens/plain-text.ts'
import { Scrollback } from '../../src-host/screens/scrollback.ts'
import { HAS_EXTENDED, internalsOf, type Attributes } from '../../src-host/screens/xterm-internals.ts'
import type { Size } from '../../src-shared/protocol.ts'
import { boundedWidths } from '../../src-shared/runaway-sequences.ts'

function terminalOf(size: Size, scrollback: number) {
  const terminal = new Terminal({ ...size, scrollback, allowProposedApi: true, logLevel: 'off' })
  const serializer = new SerializeAddon()
  terminal.loadAddon(serializer)
  boundedWidths(terminal.unicode, new Unicode11Addon())
  return { terminal, serializer }
}

function cellsOf(buffer: IBuffer) {
  const lines = Array.from({ length: buffer.length }, (_, y) => {
    const line = buffer.getLine(y)!
    const cells = Array.from({ length: line.length }, (_, x) => {
      const cell = line.getCell(x)!
      const { fg, bg, extended } = cell as unknown as Attributes
      return [cell.getChars(), cell.getWidth(), fg, bg, bg & HAS_EXTENDED && [extended._ext, extended._urlId]]
    })
    return `${line.isWrapped} ${line.translateToString(true)} ${cells.join(' ')}`
  })
  return { lines, cursor: [buffer.cursorX, buffer.cursorY, buffer.baseY, buffer.viewportY] }
}

const stateOf = ({ terminal, serializer }: ReturnType<typeof terminalOf>) => ({
  normal: cellsOf(terminal.buffer.normal),
  alternate: cellsOf(terminal.buffer.alternate),
  snapshot: serializer.serialize(),
})

const piecesOf = (start: string, ...lists: string[]) =>
  fc.constantFrom(...lists.flatMap((list) => list.split('|')).map((piece) => start + piece))
const text = piecesOf(
  '',
  'a|word |a line that is longer than any screen here|lqk|\t|\b|\r|\n|\r\n|\r\n',
  'é|\xad|─|日本語|😀|e\u0301|\u0301|👩\u200d💻|❤\ufe0f',
)
const sequence = fc.oneof(
  piecesOf(
    '\x1b[',
    'm|1;31m|2;3;7;9m|44m|38;5;200m|38;2;1;2;3;48;2;250;251;252m|53m|1"q|4m|4:3m|4:5;58;5;9m|58:2::9:8:7m|24m',
  ),
  piecesOf(
    '\x1b[',
    'H|2;3H|9;99H|A|D|2D|3C|K|1K|J|2J|3J|2G\x1b[1J|2X|2P|2@|3b',
    'L|M|S|T|1;2r|2;3r|r|4h|4l|?7l|?7h|?6h|?6l|?1049h|?1049l|!p|3',
  ),
  piecesOf(
    '\x1b',
    ']8;;https://a.example\x07|]8;id=b;https://b.example\x07|]8;;\x07|]0;cut||7|8|M|D|(0|(B|[?6l\x1b#8|c',
  ),
)
const output = fc.array(fc.oneof(text, text, sequence), { maxLength: 30, size: 'max' }).map((pieces) => pieces.join(''))
const size = fc.record({ cols: fc.integer({ min: 4, max: 14 }), rows: fc.integer({ min: 1, max: 5 }) })
const scrollback = fc.constantFrom(0, 1, 7, 300, 600, 600)
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ write: output }) },
  // Enough to fill a block, of lines that differ.
  fc.record({
    write: output.map((line) => Array.from({ length: 280 }, (_, index) => `${line.slice(0, 30)}${index}\r\n`).join('')),
  }),
  fc.record({ size }),
  fc.record({ rows: fc.integer({ min: 1, max: 5 }) }),
  fc.record({ scrollback }),
  { weight: 2, arbitrary: fc.constant('compress' as const) },
  fc.constant('read' as const),
)

test('a terminal whose scrollback is packed and compressed has every cell that plain xterm has', async () => {
  await fc.assert(
    fc.property(size, scrollback, fc.array(step, { maxLength: 16, size: 'max' }), (firstSize, lines, steps) => {
      const [plain, own] = [terminalOf(firstSize, lines), terminalOf(firstSize, lines)]
      const packed = new Scrollback(own.terminal)
      printPlainTextDirectly(own.terminal)
      for (const next of [...steps, 'read' as const]) {
        if (next === 'compress') Array.from(packed.compress())
        else if (next === 'read') expect(stateOf(own)).toEqual(stateOf(plain))
        else
          for (const { terminal } of [plain, own]) {
            if ('write' in next) internalsOf(terminal)._writeBuffer.writeSync(Buffer.from(next.write))
            else if ('size' in next) terminal.resize(next.size.cols, next.size.rows)
            else if ('rows' in next) terminal.resize(terminal.cols, next.rows)
            // Plain xterm can lose its own count of lines when it is narrowed with no scrollback, and then given some.
            else if (terminal.options.scrollback !== 0) terminal.options.scrollback = next.scrollback
          }
      }
    }),
    { numRuns: 120 },
  )
})

function packedTerminal(firstSize: Size, lines: number) {
  const { terminal } = terminalOf(firstSize, lines)
  const write = (data: string) => internalsOf(terminal)._writeBuffer.writeSync(Buffer.from(data))
  return { terminal, write, packed: new Scrollback(terminal) }
}

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `${index}\r\n`).join('')

test('a change of height leaves the scrollback compressed', () => {
  const { terminal, write, packed } = packedTerminal({ cols: 80, rows: 24 }, 10_000)
  write(numbered(10_000))
  expect(Array.from(packed.compress()).length).toBeGreaterThan(30)
  for (const rows of [30, 50, 10]) terminal.resize(80, rows)
  expect(Array.from(packed.compress()).length).toBeLessThanOrEqual(1)
})

test('a terminal that was narrowed with no scrollback takes output once it is given some', () => {
  const { terminal, write } = packedTerminal({ cols: 10, rows: 4 }, 0)
  write('aaaaaaaaaa\r\nbbbbbbbbbb\r\nc')
  terminal.resize(4, 4)
  terminal.options.scrollback = 100
  write(`\r\n${numbered(20)}`)
  const lines = cellsOf(terminal.buffer.normal).lines.map((line) => line.split(' ')[1])
  expect(lines.slice(-21).join('\r\n')).toBe(numbered(20))
})
