import * as fc from 'fast-check'
import { expect } from 'vitest'
import { write } from '../support/agent-stores.ts'
import { connectMcp } from '../support/mcp.ts'
import { Checkout } from '../support/repository.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

async function searcher(box: Sandbox, stories: Record<string, string[]>) {
  for (const [title, said] of Object.entries(stories)) write.claude(box, { title, said })
  await box.history()
  const client = await box.connect()
  const search = async (query: string) => (await client.call('history', { query })).conversations
  return { search, names: async (query: string) => (await search(query)).map(({ name }) => name.text) }
}

test('a query finds names, former names and what either side said', async ({ box }) => {
  const { search, names } = await searcher(box, {
    Checkout: [
      'the basket is empty',
      `${'filler '.repeat(200)}because the session cookie expires${' filler'.repeat(200)}`,
    ],
    'Cookie banner': ['add it', 'done'],
    Apart: ['a cookie', 'yes', 'a session', 'no'],
  })
  expect((await names('cookie'))[0]).toBe('Cookie banner')
  expect(await names('session cookie')).toEqual(['Checkout', 'Apart'])
  expect(await names('"session cookie"')).toEqual(['Checkout'])
  expect(await names('checkout BASKET')).toEqual(['Checkout'])
  expect(await names('expir')).toEqual(['Checkout'])
  expect(await names('cookie zebra')).toEqual([])
  expect((await search('expires'))[0]?.snippet).toMatch(/^….{0,30}cookie expires.{0,140}…$/)

  await box.call('rename', { target: 'Checkout', name: 'Payments' })
  await box.call('rename', { target: 'Payments', name: 'Billing' })
  expect(await search('payments')).toMatchObject([{ name: { text: 'Billing' }, formerName: 'Payments' }])
  expect(await names('checkout')).toEqual(['Billing'])
  expect(await names((await search('billing'))[0]!.sessionId)).toEqual(['Billing'])
  expect((await box.run(['history', 'payments', 'basket'])).stdout).toMatch(
    /^Billing .*\n +Formerly "Payments"\n +the basket/,
  )
})

test('a part of a camelCase word finds it, and the snippet shows that part', async ({ box }) => {
  const { search, names } = await searcher(box, {
    Said: ['go', `the catalog ${'filler '.repeat(50)}has fetchUserProfile, readLog and an HTTPServer on GitHub`],
    'Mend saveProfile': ['go', 'the catalog'],
  })
  expect(await names('profile')).toEqual(['Mend saveProfile', 'Said'])
  for (const query of ['userProf', 'user profile', 'fetchuserprofile', 'server', 'github', 'hub'])
    expect(await names(query), query).toEqual(['Said'])
  expect(await names('"profile log"')).toEqual([])
  expect(await search('log')).toMatchObject([{ snippet: expect.stringContaining('readLog') }])
})

test('history is filtered by agent, branch and date, and can leave out what is open', async ({ box }) => {
  box.silentAgent('claude')
  const tree = await Checkout.init(box).worktree('feat')
  const said = ['the zebra', 'yes']
  const { sessionId } = write.claude(box, { said, title: 'Task', cwd: tree.path })
  write.codex(box, { said, title: 'Recent', at: Date.now() - 2 * 86_400_000 })
  write.claude(box, { said, title: 'Old', at: Date.UTC(2025, 2, 10, 12) })
  await expect.poll(() => box.history()).toMatchObject({ total: 3 })
  await box.spawn('claude', '--resume', sessionId)
  const names = async (...args: string[]) => (await box.history(...args)).conversations.map(({ name }) => name.text)

  expect(await names('--agent', 'claude', '--closed')).toEqual(['Old'])
  expect(await names('zebra', '--branch', 'feat')).toEqual(['Task'])
  expect(await names('--since', '1w', '--until', '12h')).toEqual(['Recent'])
  expect(await box.refusal(['history', '--since', '10/03/2025'])).toMatchObject({ code: 'INVALID_INPUT' })
  await using mcp = await connectMcp(box)
  expect(await mcp.use('history', { query: 'zebra', agent: 'claude', until: '2025-03-11' })).toMatchObject({
    conversations: [{ name: { text: 'Old' } }],
  })
})

test('CJK, accents, numbers and punctuation find what they say', async ({ box }) => {
  const { names } = await searcher(box, {
    One: ['ログイン画面の認証を直して', '修复登录问题 and 로그인을 고쳐'],
    Two: ['port it to C++ with --force', 'use a => b, foo.bar() and 100% done🥳'],
    Three: ['a C compiler, force it, foo and bar', 'ticket 1234 at the cafe\u0301 NEAR here'],
    Éclair: ['ticket 123', 'Καλημέρα ёлка in node.js'],
  })
  const expected = {
    認証: ['One'],
    画: ['One'],
    登录: ['One'],
    로그인: ['One'],
    証認: [],
    'C++': ['Two'],
    '--force': ['Two'],
    '=>': ['Two'],
    'foo.bar': ['Two'],
    '%': ['Two'],
    '🥳': ['Two'],
    done: ['Two'],
    'compiler?': ['Three'],
    café: ['Three'],
    NEAR: ['Three'],
    καλημερα: ['Éclair'],
    елка: ['Éclair'],
    'node.j': ['Éclair'],
    eclair: ['Éclair'],
    123: ['Éclair'],
    _: [],
  }
  const found = await Promise.all(Object.keys(expected).map(async (query) => [query, await names(query)]))
  expect(Object.fromEntries(found)).toEqual(expected)
})

test('any text is a valid query', async ({ box }) => {
  const { search } = await searcher(box, { One: ['a b OR c', 'yes'] })
  expect(await search('b OR')).toHaveLength(1)
  const pieces = fc.constantFrom(
    ...`" ' * ( ) : ^ - + \\ { } [ / AND OR NOT NEAR( text: a 認 \0 \ud83e \u0301 ﷺ`.split(' '),
    ' ',
  )
  const queries = fc.oneof(
    fc.array(pieces).map((parts) => parts.join('')),
    fc.string({ unit: 'binary' }),
  )
  await fc.assert(
    fc.asyncProperty(queries, async (query) => (await search(query)).length <= 1),
    { examples: [['a '.repeat(50_000)], ['x'.repeat(100_000)]] },
  )
})

test("a preview opens at the match, pages through the rest, and prints another program's escapes as text", async ({
  box,
}) => {
  const said = Array.from({ length: 100 }, (_, index) =>
    index === 41 ? 'the \x1b]0;zebra\x07 here' : `message ${index}`,
  )
  const { sessionId } = write.codex(box, { said })
  await box.history()
  expect(await box.json(['preview', sessionId])).toMatchObject({ from: 70, total: 100, said: { length: 30 } })
  expect(await box.json(['preview', sessionId, '--query', 'zebra'])).toMatchObject({ from: 39, match: 41 })
  expect((await box.json(['preview', sessionId, '--from', '98'])).said).toMatchObject([
    { by: 'user' },
    { text: 'message 99' },
  ])
  for (const args of [
    ['preview', sessionId, '--query', 'zebra'],
    ['history', 'zebra'],
  ]) {
    const { stdout } = await box.run(args)
    expect(stdout).toContain('zebra')
    expect(stdout).not.toContain('\x1b')
  }
})
