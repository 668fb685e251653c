import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ItemList, merged } from '../../src-main/conversations/chat/item-list.ts'
import { bestMatch, lastLinesOf, pieceOf, placesHolding } from '../../src-main/conversations/chat/item-text.ts'
import type { ChatItem } from '../../src-shared/chat.ts'

const reply = (id: string, text = id): ChatItem => ({ id, type: 'reply', text })
const command = (id: string, text: string): ChatItem => ({
  id,
  type: 'tool',
  text,
  tool: { kind: 'command', name: 'Bash', subject: 'make' },
})
const ids = (items: readonly ChatItem[]) => items.map(({ id }) => id).join('')
const replies = (letters: string) => letters.split('').map((id) => reply(id))

test.for([
  ['abc', '', 'abc'],
  ['', 'xy', 'xy'],
  ['abc', 'xy', 'abcxy'],
  ['abcd', 'cxd', 'abcxd'],
  ['abcd', 'xc', 'abxcd'],
  ['abcd', 'bxy', 'abxycd'],
])('saved %s and live %s are shown as %s', ([saved, live, shown]) => {
  expect(ids(merged(replies(saved!), replies(live!)))).toBe(shown)
})

test('a merge shows each item once, and keeps the order of the saved', () => {
  const letters = fc.subarray('abcdefgh'.split('')).map((some) => some.join(''))
  const holds = (saved: string, live: string) => {
    const shown = ids(merged(replies(saved), replies(live))).split('')
    expect(shown.toSorted()).toEqual([...new Set(saved + live)].toSorted())
    expect(shown.filter((id) => saved.includes(id)).join('')).toBe(saved)
  }
  return fc.assert(fc.property(letters, letters, holds))
})

test('a saved tool call with no result is not shown as running, unless it is live', () => {
  const running = { ...command('a', ''), unfinished: true as const }
  expect(merged([running], [])).toMatchObject([{ failure: 'interrupted' }])
  expect(merged([running], [running])).toEqual([running])
})

test('50 MB of output is cut, and can be read whole in pieces that split no character', async () => {
  const output = 'é😀x'.repeat(50e6 / 7)
  const list = new ItemList()
  list.put(command('a', output))
  expect(list.all[0]).toMatchObject({ cut: true })
  expect(JSON.stringify(list.all).length).toBeLessThan(20_000)

  const item = { ...list.get('a')!, text: output.slice(0, 600_000) }
  let whole = ''
  for (let from: number | undefined = 0; from !== undefined;) {
    const piece: { text: string; next?: number } = await pieceOf(item, from)
    ;[whole, from] = [whole + piece.text, piece.next]
  }
  expect(whole === `Bash: make\n${item.text}`).toBe(true)
})

test('output that streams without end stops growing, and says that it is cut', () => {
  const list = new ItemList()
  list.put({ ...command('a', ''), unfinished: true })
  for (let count = 0; count < 1000; count++) list.add('a', 'x'.repeat(8192))
  expect(list.all[0]).toMatchObject({ cut: true })
  expect(list.get('a')!.text.length).toBeLessThan(30_000)
})

test("find looks in commands and sub-agents' steps, and history's match only in what was said", () => {
  const items = [
    reply('a', 'Make the login work'),
    { ...command('b', ''), steps: [reply('s', 'LOGIN')] },
    reply('c', 'login'),
  ]
  expect(placesHolding(items, 'login')).toEqual([0, 1, 2])
  expect(placesHolding(items, 'make')).toEqual([0, 1])
  expect(bestMatch([reply('a', 'see readLog'), reply('b', 'the catalog')], 'log')).toBe(0)
  expect([bestMatch(items, 'make login'), bestMatch(items, 'login'), bestMatch(items, 'logout')]).toEqual([
    0,
    2,
    undefined,
  ])
})

test('a capture has the last lines, without thinking', () => {
  const items: ChatItem[] = [
    { id: 'a', type: 'prompt', text: 'one\ntwo' },
    { id: 't', type: 'thinking', text: 'hm' },
    reply('b', 'three'),
  ]
  expect(lastLinesOf(items, 9)).toEqual(['> one', '> two', '', 'three'])
  expect(lastLinesOf(items, 3)).toEqual(['> two', '', 'three'])
})
