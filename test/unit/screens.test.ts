import { Terminal } from '@xterm/headless'
import * as fc from 'fast-check'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { describe, expect, test, vi } from 'vitest'
import { Emulator, type EmulatorEvent } from '../../src-host/screens/emulator.ts'
import { Emulators } from '../../src-host/screens/emulators.ts'
import { LineReader } from '../../src-shared/node/line-reader.ts'
import { TERMINAL_COLOURS } from '../../src-shared/palettes.ts'
import { ignoreRunawaySequences } from '../../src-shared/runaway-sequences.ts'

const { dark, light } = TERMINAL_COLOURS.callsign

function screen() {
  const events: EmulatorEvent[] = []
  const emulator = new Emulator({ cols: 20, rows: 5 }, { colours: dark, scrollback: 100 }, (event) =>
    events.push(event),
  )
  const write = (data: string) => emulator.write(data)
  return {
    emulator,
    events,
    write,
    replies: () => events.flatMap((event) => (event.type === 'reply' ? event.data : [])),
  }
}

describe('a snapshot', () => {
  const piece = fc.constantFrom(
    'word ',
    '日本',
    '\r\n',
    '\x1b[31;1m',
    '\x1b[0m',
    '\x1b[2;3H',
    '\x1b]0;title\x07',
    '\x1b]2;other\x1b\\',
    '\x1b(B',
  )

  test('taken anywhere, even inside an escape sequence, continues to the same screen', async () => {
    await fc.assert(
      fc.property(fc.array(piece, { minLength: 1, maxLength: 12 }), fc.nat(), (pieces, at) => {
        const output = pieces.join('')
        const [before, after] = [output.slice(0, at % output.length), output.slice(at % output.length)]
        const [core, view] = [screen(), screen()]
        core.write(before)
        view.write(core.emulator.snapshot().data + after)
        core.write(after)
        expect(view.emulator.capture()).toEqual(core.emulator.capture())
      }),
    )
  })

  test("keeps a full-screen program's mouse encoding, cursor shape and position", () => {
    const [core, view] = [screen(), screen()]
    core.write('\x1b[?1049h\x1b[?1002;1006h\x1b[5 q\x1b[2;4r\x1b[3;7H')
    view.write(`${core.emulator.snapshot().data}\x1b[?1006$p\x1b[6n`)
    expect(view.replies()).toEqual(['\x1b[?1006;1$y', '\x1b[3;7R'])
    expect(view.emulator.snapshot().data).toContain('\x1b[5 q')
  })

  test.each([
    ['line drawing', '\x1b(0', 'lqk'],
    ['shifted line drawing', '\x1b)0\x0e', 'lqk\x0flqk'],
    ['a saved cursor', '\x1b[3;5H\x1b7\x1b[H', '\x1b8here'],
    ['tab stops', '\x1b[3g\x1b[4G\x1bH\r', '\there'],
    ['the cursor in origin mode', '\x1b[2;4r\x1b[?6h\x1b[2;3H', 'here'],
    ['mouse reports in pixels', '\x1b[?1006h\x1b[?1016h', '\x1b[?1016$p\x1b[?1006$p'],
  ])('keeps %s', (_name, before, after) => {
    const [core, view] = [screen(), screen()]
    core.write(before)
    view.write(core.emulator.snapshot().data + after)
    core.write(after)
    expect([view.emulator.capture(), view.replies()]).toEqual([core.emulator.capture(), core.replies()])
  })
})

test('a frame draws the screen over whatever a view was in the middle of, and keeps its scrollback', async () => {
  const piece = fc.constantFrom(
    'word ',
    '日本',
    '\r\n',
    '\x1b[41m',
    '\x1b[2;3H',
    '\x1b[2;4r',
    '\x1b[?6h',
    '\x1b[?7l',
    '\x1b[4h',
    '\x1b(0',
    '\x1b)0\x0e',
    '\x1b[?1049h',
    '\x1b[?1049l',
  )
  const output = fc.array(piece, { maxLength: 20 }).map((pieces) => pieces.join(''))
  await fc.assert(
    fc.property(output, output, fc.constantFrom('', '\x1b[3', '\x1b]0;cut'), (seen, missed, cut) => {
      const [core, view] = [screen(), screen()]
      const start = `oldest${'\r\n'.repeat(6)}${seen}`
      core.write(start + missed)
      view.write(start + cut)
      view.write(core.emulator.frame().data)
      expect(view.emulator.capture().text).toBe(core.emulator.capture().text)
      expect(view.emulator.lastLines()).toMatch(/^oldest/)
    }),
  )
})

function heapInUse() {
  setFlagsFromString('--expose-gc')
  runInNewContext('gc')()
  return process.memoryUsage().heapUsed
}

test('10,000 full lines take about a byte for each character, and far less once compressed, even after a resize', async () => {
  const bytesInUse = () => (heapInUse(), heapInUse() + process.memoryUsage().arrayBuffers)
  const emulators = new Emulators({ colours: dark, scrollback: 10_000 }, { report: () => undefined })
  const lines = Array.from({ length: 10_000 }, (_, index) => `line ${index} `.padEnd(120, 'of the log '))
  const screens = [1, 2, 3, 4]
  const before = bytesInUse()
  for (const id of screens) {
    await emulators.open(id, { cols: 120, rows: 40 })
    await emulators.write(id, `${lines.join('\r\n')}\r\n`)
    if (id % 2) await emulators.resize(id, { cols: 130, rows: 30 })
  }
  const packed = bytesInUse()
  await emulators.compress()
  expect((packed - before) / screens.length).toBeLessThan(3_500_000)
  expect((packed - bytesInUse()) / screens.length).toBeGreaterThan(1_000_000)
  expect((await emulators.capture(1, 10_000)).text).toBe(lines.map((line) => line.trimEnd()).join('\n'))
})

describe('what never ends is bounded:', () => {
  test.each([
    ['a line', '', 'x'],
    ['a title', '\x1b]0;', 'x'],
    ['a text for the clipboard', '\x1b]52;c;', 'x'],
    ['a device string', '\x1bP$q', 'x'],
    ["a sequence's parameters", '\x1b[', '1;'],
    ['combining marks on one letter', 'e', '\u0301'],
  ])('%s', (_what, start, piece) => {
    const { emulator, write } = screen()
    const before = heapInUse()
    write(start)
    for (let count = 0; count < 4; count++) write(piece.repeat(1_000_000 / piece.length))
    expect(heapInUse() - before).toBeLessThan(5_000_000)
    expect(emulator.snapshot().data.length).toBeLessThan(100_000)
    write('\x18\r\nusable')
    expect(emulator.capture(1).text).toBe('usable')
  })

  test('and a title that is too long is dropped, with no harm to the next', () => {
    const { emulator, events, write } = screen()
    write(`\x1b]0;${'x'.repeat(70_000)}\x07\x1b]0;${'y'.repeat(60_000)}\x07text`)
    expect(events).toEqual([{ type: 'title', title: 'y'.repeat(60_000) }])
    expect(emulator.capture().text).toBe('text')
  })

  test('but a letter keeps as many marks as any script uses', () => {
    const { emulator, write } = screen()
    write(`e${'\u0301'.repeat(30)}\x1b[2G!`)
    expect(emulator.capture().text).toBe(`e${'\u0301'.repeat(30)}!`)
  })
})

describe('a sequence that is done once for each unit of its count', () => {
  const [cols, rows] = [20, 5]
  const finals = ['S', 'T', '^', 'L', 'M', 'I', 'Z', 'b']

  /** What a terminal then shows, and how many lines and tab stops it went through to get there. */
  function played(output: string, isBounded: boolean) {
    const terminal = new Terminal({ cols, rows, scrollback: 0, allowProposedApi: true })
    if (isBounded) ignoreRunawaySequences(terminal.parser)
    const core = Reflect.get(terminal, '_core')
    const steps = ['getBlankLine', 'nextStop', 'prevStop'].map((name) => vi.spyOn(core.buffer, name))
    steps.push(vi.spyOn(core['_bufferService'], 'scroll'))
    core['_writeBuffer'].writeSync(output)
    const { active } = terminal.buffer
    const lines = Array.from({ length: rows }, (_, y) => active.getLine(y)?.translateToString())
    return { shown: [lines, active.cursorX, active.cursorY], work: steps.flatMap(({ mock }) => mock.calls).length }
  }

  test.each(finals)('costs no more than a screenful: %s', (final) => {
    for (const count of [9999, 2_000_000_000]) {
      const { work } = played(`x\x1b[${count}${final}`, true)
      expect(work).toBeGreaterThan(0)
      expect(work).toBeLessThanOrEqual(cols)
    }
  })

  test('leaves the screen that the whole count would', async () => {
    const place = fc.constantFrom('', '\x1b[H', '\x1b[3;7H', '\x1b[2;4r\x1b[3;7H')
    await fc.assert(
      fc.property(place, fc.nat(400), fc.constantFrom(...finals), (move, count, final) => {
        const output = `1\r\n2\r\n3\r\n4\r\n5${move}x\x1b[${count}${final}!`
        expect(played(output, true).shown).toEqual(played(output, false).shown)
      }),
    )
  })
})

test.each([
  ['is never closed', `\x1b]8;;https://example.com/last\x07${'line\r\n'.repeat(500)}`, 16],
  [
    'is drawn over and over',
    `${'\r\x1b]8;;https://example.com\x07a'.repeat(3000)}\r\x1b]8;;https://example.com/last\x07a`,
    2000,
  ],
])("a link that %s leaves a window's terminal few marks to keep, and still works", (_how, output, marks) => {
  const terminal = new Terminal({ allowProposedApi: true })
  ignoreRunawaySequences(terminal.parser)
  const core = Reflect.get(terminal, '_core')
  core['_writeBuffer'].writeSync(output)
  expect(terminal.markers).toHaveLength(marks)
  const { urlId } = Reflect.get(terminal.buffer.active.getLine(0)!.getCell(0)!, 'extended')
  expect(core['_oscLinkService'].getLinkData(urlId).uri).toBe('https://example.com/last')
})

async function twoScreens() {
  const emulators = new Emulators({ colours: dark, scrollback: 1000 }, { report: () => undefined })
  for (const id of [1, 2]) await emulators.open(id, { cols: 200, rows: 50 })
  return emulators
}

test('a screen with much work leaves turns for the others, and its own work stays in order', async () => {
  const emulators = await twoScreens()
  const done: string[] = []
  await Promise.all([
    emulators.write(1, `${'\x1b[2J'.repeat(10_000)}flood`),
    emulators.frame(1).then(() => done.push('frame')),
    emulators.snapshot(1).then(() => done.push('snapshot')),
    emulators.capture(1).then(({ text }) => done.push(text)),
    nextTurn().then(() => emulators.write(2, 'x').then(() => done.push('other'))),
  ])
  expect(done).toEqual(['other', 'frame', 'snapshot', 'flood'])
})

test('long output is drawn with no character split', async () => {
  const emulators = await twoScreens()
  for (const [index, text] of ['😀'.repeat(3000), `é${'😀'.repeat(3000)}`].entries()) {
    await emulators.write(index + 1, text)
    expect((await emulators.capture(index + 1)).text.replaceAll(' ', '')).toBe(text)
  }
})

test('capture joins wrapped lines, and reaches into scrollback only when asked', () => {
  const { emulator, write } = screen()
  write(`one\r\ntwo\r\nthree\r\n${'a'.repeat(19)} b\r\n\r\nlast\r\n`)
  expect(emulator.capture().text).toBe(`${'a'.repeat(19)} b\n\nlast`)
  expect(emulator.capture(4).text).toBe(`three\n${'a'.repeat(19)} b\n\nlast`)
})

test("a program learns the window's colours, and of a change if it asked to", () => {
  const { emulator, write, replies } = screen()
  write('\x1b]11;?\x07\x1b[?996n\x1b[?2031h')
  emulator.setOptions({ colours: light, scrollback: 100 })
  expect(replies()).toEqual(['\x1b]11;rgb:1616/1818/1d1d\x1b\\', '\x1b[?997;1n', '\x1b[?997;2n'])
})

test('a program learns the 256 colours and the cursor colour', () => {
  const { write, replies } = screen()
  write('\x1b]4;1;?;2;#000000;67;?;255;?;256;?\x07\x1b]12;?\x07')
  const bodies = [
    '4;1;rgb:f2f2/7777/7a7a',
    '4;67;rgb:5f5f/8787/afaf',
    '4;255;rgb:eeee/eeee/eeee',
    '12;rgb:e2e2/e4e4/e9e9',
  ]
  expect(replies()).toEqual(bodies.map((body) => `\x1b]${body}\x1b\\`))
})

test('lines come out whole however the bytes are cut, and one over the limit is reported once', async () => {
  const line = fc.string({ unit: fc.constantFrom('a', 'é', '😀'), maxLength: 8 })
  await fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, size) => {
      const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''))
      const reader = new LineReader(12)
      const read = []
      for (let at = 0; at < bytes.length; at += size) read.push(...reader.read(bytes.subarray(at, at + size)))
      expect(read).toEqual(lines.map((text) => (Buffer.byteLength(text) > 12 ? undefined : text)))
    }),
  )
})
