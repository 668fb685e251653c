import * as fc from 'fast-check'
import { Lexer, type Token } from 'marked'
import { expect, test } from 'vitest'
import { growBlocks, NO_BLOCKS } from '../../src-renderer/chat/blocks.ts'
import { lex } from '../../src-renderer/chat/lex.ts'
import { mentionAt, mentionsAfter } from '../../src-renderer/chat/mentions.ts'
import { linesOf } from '../../src-renderer/chat/patch.ts'
import { madeVisible } from '../../src-renderer/chat/visible.ts'

const BLOCKS = [
  'Some words',
  '# Title',
  '1. one\n\n2. two',
  '- a\n  - b',
  '```js\nx\n\ny\n```',
  'a | b\n-|-\n1 | 2',
  '> said',
  'Title\n===',
  'a\r\nb',
]
const shapeOf = (tokens: Token[]) =>
  tokens.filter(({ type }) => type !== 'space').map(({ type, raw }) => [type, raw.trim()])

test('a reply has the same blocks however it is cut up on its way', async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...BLOCKS), { minLength: 1 }),
      fc.integer({ min: 1, max: 9 }),
      (parts, step) => {
        const text = parts.join('\n\n')
        let blocks = NO_BLOCKS
        for (let end = step; end < text.length + step; end += step) blocks = growBlocks(blocks, text.slice(0, end))
        expect(shapeOf(blocks.tokens)).toEqual(shapeOf(Lexer.lex(text)))
      },
    ),
  )
})

test('earlier blocks are not parsed again, and emphasis that has begun is closed', () => {
  const before = growBlocks(NO_BLOCKS, 'one\n\ntwo\n\nthree')
  const { tokens } = growBlocks(before, 'one\n\ntwo\n\nthree **fo')
  expect(tokens[0]).toBe(before.tokens[0])
  expect(tokens.at(-1)).toMatchObject({ tokens: [{ text: 'three ' }, { type: 'strong', text: 'fo' }] })
})

test.for([
  ['list items', '- a\n'.repeat(30_000)],
  ['spans', '`a` '.repeat(30_000)],
  ['empty cells', `${'|a'.repeat(1500)}|\n${'|-'.repeat(1500)}|\n${'a\n'.repeat(300)}`],
] as const)('a reply of too many %s is one piece of text', ([, text]) => {
  expect(lex(text).map(({ type, raw }) => [type, raw])).toEqual([['html', text]])
})

test.for(['- ', '> '])('"%s" nested without end is text from some depth on, and the rest is still Markdown', (mark) => {
  const tokens = lex(`${mark.repeat(5000)}x\n\n# After`)
  const depthOf = (token?: Token & { items?: Token[]; tokens?: Token[] }): number =>
    token ? 1 + depthOf((token.items ?? token.tokens)?.[0]) : 0
  expect(depthOf(tokens[0])).toBeLessThan(60)
  expect(tokens.at(-1)).toMatchObject({ type: 'heading', text: 'After' })
})

test('a long reply of the usual kind is within the bounds', () => {
  const text = `${BLOCKS.join('\n\n')}\n\n`.repeat(200)
  expect(lex(text)).toEqual(Lexer.lex(text))
})

test('a diff numbers only the lines whose numbers it knows', () => {
  const lines = linesOf('@@ -7,2 +9,2 @@\n a\n-b\n+c\n\\ No newline at end of file\n@@\n+d\n')
  expect(lines.map(({ kind, number }) => `${kind} ${number ?? ''}`.trim())).toEqual([
    'gap',
    'same 9',
    'removed 8',
    'added 10',
    'note',
    'gap',
    'added',
  ])
})

test('nothing in a command can hide or reorder the rest', () => {
  expect(madeVisible('a\u202eb\u200b\r\x1b[2K\u{e0041}\u3164\n\té日')).toBe(
    'a⟨U+202E⟩b⟨U+200B⟩⟨U+000D⟩⟨U+001B⟩[2K⟨U+E0041⟩⟨U+3164⟩\n\té日',
  )
})

test.for([
  ['/com', { sign: '/', query: 'com', start: 0 }],
  ['see @src/a', { sign: '@', query: 'src/a', start: 4 }],
  ['/usr/bin', undefined],
  ['and /or', undefined],
  ['me@example.com', undefined],
] as const)('what "%s" asks to have completed', ([text, mention]) => {
  expect(mentionAt(text, text.length)).toEqual(mention)
})

test('a dropped file is never joined to the word before it', () => {
  expect(mentionsAfter('read', ['/a', '/b c'])).toBe(' @/a @"/b c" ')
  expect([mentionsAfter('', ['/a']), mentionsAfter('read ', ['/a']), mentionsAfter('read', [])]).toEqual([
    '@/a ',
    '@/a ',
    '',
  ])
})
