import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Emulator, type EmulatorEvent } from '../../src-main/terminals/emulator.ts'
import { LineReader } from '../../src-main/line-reader.ts'

function screen() {
  const events: EmulatorEvent[] = []
  const emulator = new Emulator({ cols: 20, rows: 5 }, { foreground: '#e2e4e9', background: '#16181d' }, (event) =>
    events.push(event),
  )
  const write = (data: string) => new Promise<void>((parsed) => emulator.write(data, parsed))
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
      fc.asyncProperty(fc.array(piece, { minLength: 1, maxLength: 12 }), fc.nat(), async (pieces, at) => {
        const output = pieces.join('')
        const [before, after] = [output.slice(0, at % output.length), output.slice(at % output.length)]
        const [core, view] = [screen(), screen()]
        await core.write(before)
        await view.write(core.emulator.snapshot().data + after)
        await core.write(after)
        expect(view.emulator.capture()).toEqual(core.emulator.capture())
      }),
    )
  })

  test("keeps a full-screen program's mouse encoding, cursor shape and position", async () => {
    const [core, view] = [screen(), screen()]
    await core.write('\x1b[?1049h\x1b[?1002;1006h\x1b[5 q\x1b[2;4r\x1b[3;7H')
    await view.write(`${core.emulator.snapshot().data}\x1b[?1006$p\x1b[6n`)
    expect(view.replies()).toEqual(['\x1b[?1006;1$y', '\x1b[3;7R'])
    expect(view.emulator.snapshot().data).toContain('\x1b[5 q')
  })
})

test('capture joins wrapped lines, and reaches into scrollback only when asked', async () => {
  const { emulator, write } = screen()
  await write(`one\r\ntwo\r\nthree\r\n${'a'.repeat(19)} b\r\n\r\nlast\r\n`)
  expect(emulator.capture().text).toBe(`${'a'.repeat(19)} b\n\nlast`)
  expect(emulator.capture(4).text).toBe(`three\n${'a'.repeat(19)} b\n\nlast`)
})

test("a program learns the window's colours, and of a change if it asked to", async () => {
  const { emulator, write, replies } = screen()
  await write('\x1b]11;?\x07\x1b[?996n\x1b[?2031h')
  emulator.setColours({ foreground: '#000000', background: '#ffffff' })
  expect(replies()).toEqual(['\x1b]11;rgb:1616/1818/1d1d\x1b\\', '\x1b[?997;1n', '\x1b[?997;2n'])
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
