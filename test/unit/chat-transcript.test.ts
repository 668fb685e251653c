import { expect, test } from 'vitest'
import { PastPrompts } from '../../src-renderer/chat/past-prompts.ts'
import { MAX_HELD, Transcript } from '../../src-renderer/chat/transcript.ts'
import { PAGE_ITEMS, type ChatItem } from '../../src-shared/chat.ts'

const itemAt = (place: number): ChatItem => ({ id: `i${place}`, type: 'reply', text: `${place}` })

/** A live chat of so many items, whose view is at the end. */
function chatOf(length: number) {
  const all = Array.from({ length }, (_, place) => itemAt(place))
  const pageAt = (from = Math.max(0, all.length - PAGE_ITEMS)) => ({
    items: all.slice(from, from + PAGE_ITEMS),
    from,
    total: all.length,
  })
  const transcript = new Transcript(async (from) => pageAt(from))
  transcript.takeLastPage(pageAt())
  const add = (item = itemAt(all.length)) => transcript.takeChanges([{ place: all.push(item) - 1, item }], all.length)
  const expectHeld = (from: number, end: number) =>
    expect(transcript.held).toMatchObject({ from, items: all.slice(from, end), total: all.length })
  return { all, transcript, add, expectHeld }
}

test('a walk to the start and back never holds more than its bound, and skips nothing', async () => {
  const { transcript, expectHeld } = chatOf(420)
  for (const from of [320, 270, 220, 170, 120, 70, 20, 0]) {
    await transcript.extend('earlier')
    expectHeld(from, Math.min(420, from + MAX_HELD))
  }
  for (const end of [200, 250, 300, 350, 420]) {
    await transcript.extend('later')
    expectHeld(end - MAX_HELD, end)
  }
})

test('new items push out the oldest, unless the user is reading those', async () => {
  const { transcript, add, expectHeld } = chatOf(10)
  for (let count = 0; count < 190; count++) add()
  expectHeld(50, 200)
  transcript.setFollowing(false)
  for (let count = 0; count < 100; count++) add()
  expectHeld(50, 200)
  await transcript.goToEnd()
  expectHeld(250, 300)
})

test('text that a page already has is not added twice when its change comes', async () => {
  const { all, transcript } = chatOf(400)
  await transcript.goTo(0)
  all[399] = { ...itemAt(399), text: '399 and more' }
  await transcript.goTo(390)
  transcript.takeChanges([{ place: 399, added: ' and more' }], 400)
  expect(transcript.held.items.at(-1)?.text).toBe('399 and more')
})

test('a page that was asked for before the conversation was replaced is dropped', async () => {
  const { transcript } = chatOf(60)
  const reading = transcript.extend('earlier')
  transcript.takeLastPage({ items: [], from: 0, total: 0 })
  await reading
  expect(transcript.held.items).toEqual([])
})

test('the walk through past prompts reaches those on earlier pages, and stops at either end', async () => {
  const { transcript, add } = chatOf(0)
  for (const text of ['first', 'second', 'second']) {
    add({ id: text, type: 'prompt', text })
    for (let count = 0; count < 70; count++) add()
  }
  const past = new PastPrompts(transcript)
  const shown = []
  for (const step of ['earlier', 'earlier', 'earlier', 'later', 'later', 'later'] as const)
    shown.push(await past.step(step))
  expect(shown).toEqual(['second', 'first', 'first', 'second', '', ''])
})

test('a reader who has scrolled up stays at the same item when the last page comes again with other places', () => {
  const { all, transcript, expectHeld } = chatOf(400)
  transcript.takeLastPage({ items: all.slice(-PAGE_ITEMS), from: 0, total: PAGE_ITEMS })
  transcript.setFollowing(false)
  transcript.position = { place: 7, offset: -12 }
  transcript.takeLastPage({ items: all.slice(-PAGE_ITEMS), from: 350, total: 400 })
  expectHeld(350, 400)
  expect(transcript).toMatchObject({ position: { place: 357, offset: -12 }, held: { isFollowing: false } })

  transcript.takeLastPage({ items: [itemAt(999)], from: 0, total: 1 })
  expect(transcript).toMatchObject({ position: undefined, held: { isFollowing: true, total: 1 } })
})

test('a reader who is pages back stays there when the next core has fewer items', async () => {
  const { all, transcript, expectHeld } = chatOf(400)
  await transcript.goTo(100)
  transcript.position = { place: 100, offset: 5 }
  all.splice(200, 2)
  all.splice(10, 1)
  transcript.takeLastPage(await transcript.read())
  expect(transcript.held.items[transcript.position.place - transcript.held.from]?.id).toBe('i100')
  await expect.poll(() => transcript.position).toEqual({ place: 99, offset: 5 })
  expectHeld(87, 137)
})
