import { structuredPatch, formatPatch, OMIT_HEADERS } from 'diff'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { carryKeys, parseLines } from '../../src-renderer/changes/lines.ts'
import { locate, passageOf } from '../../src-renderer/changes/passages.ts'
import { Rows, rowsOf, type Section } from '../../src-renderer/changes/rows.ts'
import { inTreeOrder, treeOf } from '../../src-renderer/changes/tree.ts'
import { changedWords } from '../../src-renderer/changes/words.ts'

const textOf = (lines: string[]) => lines.map((line) => `${line}\n`).join('')
const linesBetween = (before: string[], after: string[], context = 3) =>
  parseLines(formatPatch(structuredPatch('a', 'b', textOf(before), textOf(after), '', '', { context }), OMIT_HEADERS))
const fileAt = (path: string) => ({ path, status: 'modified' as const, added: 1, removed: 1, version: '1' })
const numbered = (count: number) => Array.from({ length: count }, (_, index) => `line ${index + 1}`)

function section(lines: ReturnType<typeof parseLines>, more: Partial<Section> = {}, isWhole = false): Section {
  const { path = 'a' } = more
  const diff = { version: '1', extras: {}, lines, isWhole }
  return { path, file: fileAt(path), diff, isFolded: false, revealed: [], comments: [], ...more }
}

test('in either view, with any context, each side reads as its file does and a gap counts all that it hides', async () => {
  const file = fc.array(fc.constantFrom('a', 'b', 'c', '', '-- x', '++ y', '@@ -1 +1 @@', '\\ z'), { maxLength: 40 })
  const edits = fc.array(fc.tuple(fc.nat(40), fc.nat(3), fc.array(fc.constantFrom('a', 'new'), { maxLength: 3 })))
  await fc.assert(
    fc.property(file, edits, fc.boolean(), fc.boolean(), (before, splices, isSplit, isWhole) => {
      const after = splices.slice(0, 3).reduce((lines, [at, count, put]) => lines.toSpliced(at, count, ...put), before)
      fc.pre(textOf(before) !== textOf(after))
      const rows = rowsOf(section(linesBetween(before, after, isWhole ? 100 : 3), {}, isWhole), isSplit)
      for (const [side, whole] of [['old', before] as const, ['new', after] as const]) {
        const read: string[] = []
        for (const row of rows) {
          if (row.type === 'gap') read.push(...before.slice(row.hidden[0] - 1, row.hidden[1]))
          if (row.type === 'lines' && row[side]) expect(row[side][side]).toBe(read.push(row[side].text))
        }
        expect(read).toEqual(whole)
      }
    }),
    { seed: 18, numRuns: 500 },
  )
})

test('a line ending is not part of a line, and a missing one is noted', () => {
  expect(parseLines('@@ -1,2 +1,2 @@\n a\r\n-b\n\\ No newline at end of file\n+b\r\n')).toMatchObject([
    { text: 'a', hasCarriageReturn: true },
    { text: 'b', hasCarriageReturn: false, lacksNewline: true },
    { text: 'b', hasCarriageReturn: true, new: 2 },
  ])
})

test('changed words are marked against the line that is most alike, and not between unlike lines', () => {
  const lines = linesBetween(
    ['let total = sum(a, b)', 'x', 'wholly other'],
    ['// Adds.', 'const total = sum(a, c)', 'x', 'nothing alike'],
  )
  const marked = lines.map((line) => changedWords(line).map((span) => line.text.slice(...span)))
  expect(marked).toEqual([['let', 'b'], [], ['const', 'c'], [], [], []])
})

test('the place follows a line that moves, goes to what replaces it, and to the next file when its own has gone', () => {
  const laidOut = (lines?: ReturnType<typeof parseLines>) =>
    new Rows([...(lines ? rowsOf(section(lines), false) : []), ...rowsOf(section([], { path: 'b' }), false)])
  const first = linesBetween([], ['one', 'two', 'three'])
  const after = (now?: string[]) => {
    const lines = now && linesBetween([], now)
    if (lines) carryKeys(first, lines)
    const rows = laidOut(lines)
    return rows.at(rows.successorOf(first[1]!.key, laidOut(first)))
  }
  expect(after(['two', 'zero', 'one', 'two', 'three'])).toMatchObject({ new: { text: 'two', new: 4 } })
  expect(after(['zero', 'one', 'TWO', 'three'])).toMatchObject({ new: { text: 'TWO' } })
  expect(after(['one'])).toMatchObject({ path: 'a', new: { text: 'one' } })
  expect(after()).toMatchObject({ type: 'file', path: 'b' })
})

test('a comment quotes one side, and is found at the nearest lines that follow one another', () => {
  const lines = linesBetween(['keep', 'old'], ['keep', 'new'])
  expect(passageOf('a', lines)).toMatchObject({ side: 'new', firstLine: 1, lastLine: 2, quote: 'keep\nnew' })
  expect(passageOf('a', lines.slice(0, 2))).toMatchObject({ side: 'old', quote: 'keep\nold' })

  const passage = { path: 'a', side: 'new' as const, firstLine: 4, lastLine: 5, quote: 'x\ny' }
  expect(locate(passage, linesBetween([], ['x', 'y', '', 'x', 'x', 'y']))?.map((line) => line.new)).toEqual([5, 6])
  expect(locate(passage, linesBetween(numbered(9), ['x', ...numbered(9), 'y'], 0))).toBeUndefined()
})

test('a comment shows in a file that is folded or no longer changed, and on a line far from any change', () => {
  const comments = [
    { id: '1', path: 'a', side: 'new' as const, firstLine: 20, lastLine: 20, quote: 'line 20', text: 'Why?' },
  ]
  const lines = linesBetween(numbered(30), numbered(30).with(0, 'first'), 100)
  const lastOf = (more: Partial<Section>) => rowsOf(section(lines, { comments, ...more }, true), false).slice(-3)
  expect(lastOf({})).toMatchObject([
    { new: { new: 20 } },
    { type: 'comment', detached: undefined },
    { hidden: [21, 30] },
  ])
  expect(lastOf({ isFolded: true })).toMatchObject([{ type: 'file' }, { detached: 'unshown' }])
  expect(lastOf({ file: undefined })).toMatchObject([{ type: 'file' }, { detached: 'outdated' }])
})

test('the tree has folders first, joins those that hold only a folder, and hides what is in a closed one', () => {
  const files = inTreeOrder(['b', 'A', 'src/z', 'src/deep/er/x', 'src-b/y', 'Src/w', 'nested/'].map(fileAt))
  const drawn = (...closed: string[]) =>
    treeOf(files, new Set(closed)).map(({ name, depth }) => ' '.repeat(depth) + name)
  expect(drawn()).toEqual(['Src', ' w', 'src', ' deep/er', '  x', ' z', 'src-b', ' y', 'A', 'b', 'nested/'])
  expect(drawn('src/', 'Src/')).toEqual(['Src', 'src', 'src-b', ' y', 'A', 'b', 'nested/'])
})
