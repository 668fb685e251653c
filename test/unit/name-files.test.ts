import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { writeCsv } from '../../src-main/conversations/files/csv.ts'
import { parseNames } from '../../src-main/conversations/files/read.ts'
import { takeNames } from '../../src-main/conversations/files/take.ts'
import { NAME_SOURCES } from '../../src-shared/contract/choices.ts'
import { nameProblem } from '../../src-shared/names.ts'
import { NamingWorld } from './naming-fixture.ts'

const read = (content: string | object) =>
  parseNames(
    Buffer.isBuffer(content) ? content : Buffer.from(typeof content === 'string' ? content : JSON.stringify(content)),
  ).map((row) => ('name' in row ? row.name : `${row.where}: ${row.problem}`))

describe('a CSV', () => {
  const expected = [
    { agent: 'claude', sessionId: 'a1', text: 'Café, "menu"', source: 'user', renamedAt: Date.UTC(2025, 0, 2) },
    { agent: 'codex', sessionId: 'b2', text: '=SUM(A1)', source: 'imported', renamedAt: 0 },
  ]
  const clean =
    'provider,sessionId,name,source,renamedAt\nclaude,a1,"Café, ""menu""",user,2025-01-02T00:00:00.000Z\ncodex,b2,\'=SUM(A1),,\n'
  const saved =
    '\uFEFFMy names;;;;\r\n;;;;\r\nNAME;Session ID;Provider;Source;Renamed_At\r\n"Café, ""menu""";a1;Claude;User;2025-01-02T01:00:00+01:00\r\n;;;;\r\n\r\n=SUM(A1);b2;codex;;01/02/2025\r\n'

  test.each([
    ['clean', clean],
    ['as a spreadsheet saves it', saved],
    ['as Unicode text', Buffer.from(saved.replaceAll(';', '\t'), 'utf16le')],
    ['with a sep= line and old Mac line ends', `sep=,\n${clean}`.replaceAll('\n', '\r')],
  ])('reads the same %s', (_how, content) => {
    expect(read(content)).toEqual(expected)
  })

  test('any name survives the round trip, and no cell is a formula', async () => {
    const name = fc
      .string({ unit: fc.constantFrom(...Array.from('=+-@\'",;| a日😀')), minLength: 1 })
      .map((text) => text.trim())
    await fc.assert(
      fc.property(
        name.filter((text) => !nameProblem(text)),
        (text) => {
          const csv = writeCsv([{ provider: 'claude', sessionId: 'id', name: text, source: 'user' }])
          expect(read(csv)).toMatchObject([{ text }])
          expect(csv).not.toMatch(/^claude,id,"?[=+\-@]/m)
        },
      ),
    )
  })

  test('a bad row is reported by its line, and the rest are read', () => {
    const rows = [
      'Title',
      'provider,sessionId,name',
      'gemini,1,A',
      'claude,,B',
      'claude,3,"two\nlines"',
      'claude,4,a,b',
      'claude,5,Fine',
    ]
    expect(read(rows.join('\n'))).toMatchObject(
      [/^line 3: The agent "gemini"/, /^line 4: .*session id/, /^line 6: .*line breaks/, /^line 7: .*more cells/]
        .map((pattern): unknown => expect.stringMatching(pattern))
        .concat({ text: 'Fine' }),
    )
  })
})

test("Freshell's config gives imported names, never the user's, and its ids stay whole", () => {
  const sessionOverrides = {
    'claude:a:b': { titleOverride: 'Chosen', titleSource: 'user' },
    'codex:c': { titleOverride: 'Made', titleSource: 'ai' },
    'codex:d': { titleOverride: 'Old' },
    'codex:e': { archived: true },
    'kimi:f': { titleOverride: 'Another agent' },
  }
  expect(read({ version: 1, sessionOverrides })).toMatchObject([
    { sessionId: 'a:b', text: 'Chosen', source: 'imported' },
    { text: 'Made', source: 'generated' },
    { text: 'Old', source: 'imported' },
    expect.stringContaining('kimi:f'),
  ])
})

test("Freshell's names keep their rank, and a time only if it can be trusted", () => {
  const record = (source: string, renamedAt?: unknown) => ({
    ref: { kind: 'session', provider: 'claude', sessionId: 'a' },
    name: 'N',
    source,
    renamedAt,
  })
  const records = {
    a: record('manual', 1_700_000_000_000),
    b: record('legacy_protected', 9e15),
    c: record('provider_ai', 17),
    d: { ref: { kind: 'pending' } },
  }
  expect(read({ version: 1, records })).toMatchObject([
    { source: 'user', renamedAt: 1_700_000_000_000 },
    { source: 'imported', renamedAt: 0 },
    { source: 'agent', renamedAt: 0 },
    'd: It does not name a saved conversation.',
  ])
})

test("imports give one winner in every order, a repeat changes nothing, and the user's own rename stays", async () => {
  const world = new NamingWorld()
  const row = fc.record({
    text: fc.constantFrom('a', 'b', 'c'),
    source: fc.oneof(fc.constant('imported' as const), fc.constantFrom(...NAME_SOURCES)),
    renamedAt: fc.constantFrom(0, 1),
    savedAt: fc.constantFrom(0, 1, 2),
  })
  const twoOrders = fc
    .array(row, { minLength: 1, maxLength: 5 })
    .chain((rows) => fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length })))
  let serial = 0
  await fc.assert(
    fc.property(twoOrders, fc.constantFrom('unknown', 'prompt', 'user'), (orders, known) => {
      const winners = orders.map((rows) => {
        const sessionId = `id${serial++}`
        if (known !== 'unknown') world.conversation(sessionId)
        const find = () => world.names.findSession('codex', sessionId)!
        if (known === 'user') world.rename(find().handle, 'Mine')
        const take = ({ savedAt, ...name }: (typeof rows)[number]) =>
          world.store.transact(() =>
            takeNames(world.names, [
              {
                path: '',
                bytes: Buffer.of(),
                savedAt,
                rows: [{ where: '', name: { ...name, agent: 'codex', sessionId } }],
              },
            ]),
          )
        for (const name of rows) take(name)
        const settled = find()
        expect(rows.map((name) => take(name).taken)).not.toContain(1)
        expect(find()).toEqual(settled)
        return `${settled.name.source}: ${settled.name.text}`
      })
      expect(winners[1]).toBe(known === 'user' ? 'user: Mine' : winners[0])
    }),
    { numRuns: 100 },
  )
})
