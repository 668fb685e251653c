import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Emulator, type EmulatorEvent } from '../../src-main/terminals/emulator.ts'
import { LineReader } from '../../src-main/line-reader.ts'
import { TERMINAL_COLOURS } from '../../src-shared/palettes.ts'

const { dark, light } = TERMINAL_COLOURS.callsign

function screen() {
  const events: EmulatorEvent[] = []
  const emulator = new Emulator({ cols: 20, rows: 5 }, { colours: dark, scrollback: 100 }, (event) =>
    events.push(event),
  )
  const write = (data: string) => emulator.write(data)
  return { emulator, write, replies: () => events.flatMap((event) => (event.type === 'reply' ? event.data : [])) }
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

describe('what never ends is bounded:', () => {
  test.each([
    ['a line', '', 'x'],
    ['a title', '\x1b]0;', 'x'],
    ['a device string', '\x1bP$q', 'x'],
    ["a sequence's parameters", '\x1b[', '1;'],
    ['combining marks on one letter', 'e', '\u0301'],
  ])('%s', (_what, start, piece) => {
    const { emulator, write } = screen()
    write(start)
    for (let count = 0; count < 12; count++) write(piece.repeat(1_000_000 / piece.length))
    expect(emulator.snapshot().data.length).toBeLessThan(100_000)
    write('\x18\r\nusable')
    expect(emulator.capture(1).text).toBe('usable')
  })

  test('but a letter keeps as many marks as any script uses', () => {
    const { emulator, write } = screen()
    write(`e${'\u0301'.repeat(30)}\x1b[2G!`)
    expect(emulator.capture().text).toBe(`e${'\u0301'.repeat(30)}!`)
  })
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
