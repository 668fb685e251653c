import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { test } from './fixtures.ts'

const CSV =
  'provider,sessionId,name,source,renamedAt\nclaude,a,=1+1,user,2025-01-02T03:04:05.000Z\ncodex,b,"日本; ""x""",generated,\ngemini,c,Other,,\n'

test('an import reports its rows, backs the file up once, and is a no-op the second time', async ({ box }) => {
  const file = box.write('names.csv', CSV)
  const report = await box.json(['import', file])
  expect(report).toMatchObject({ taken: 2, kept: 0, unreadable: 1, problems: [{ where: 'line 4' }] })
  expect([readFileSync(report.backups[0], 'utf8'), statSync(report.backups[0]).mode & 0o077]).toEqual([CSV, 0])
  expect(await box.show('=1+1')).toMatchObject({ provider: 'claude', sessionId: 'a', name: { source: 'user' } })

  await box.call('rename', { target: 'b', name: 'Mine' })
  expect((await box.run(['import', file])).stdout).toMatch(
    /^0 taken, 2 kept as they were, 1 unreadable\.\n {2}line 4: /,
  )
  expect(readdirSync(join(box.data, 'imports'))).toHaveLength(1)
  expect(readFileSync(file, 'utf8')).toBe(CSV)
  await expect
    .poll(() => box.show('b'))
    .toMatchObject({
      name: { text: 'Mine', sync: 'unsynced', syncReason: expect.stringContaining('no saved conversation') },
    })
})

for (const format of ['json', 'csv']) {
  test(`an export as ${format} comes back the same in another data folder`, async ({ box }) => {
    await box.json(['import', box.write('names.csv', CSV)])
    const exported = (await box.run(['export', '--format', format])).stdout
    expect(exported).toContain(format === 'csv' ? "claude,a,'=1+1,user,2025-01-02T03:04:05.000Z\r\n" : '"name": "=1+1"')
    await box.stop()

    box.env['CALLSIGN_HOME'] = join(box.root, 'another')
    await box.startCore()
    expect(await box.json(['import', box.write('exported', exported)])).toMatchObject({ taken: 2, unreadable: 0 })
    expect((await box.run(['export', '--format', format])).stdout).toBe(exported)
  })
}

test('a corrupt file is refused with its cause, and nothing changes, even for a good file beside it', async ({
  box,
}) => {
  const good = box.write('good.csv', CSV)
  const corrupt: [content: string | Buffer, cause: string][] = [
    ['{"sessionOverrides": {"claude:a": {"titleOverride": "cut', 'not valid JSON'],
    ['{"version": 2, "records": {}}', 'version 2'],
    ['{"some": "other file"}', 'neither Callsign'],
    ['provider,sessionId,name\nclaude,a,Fine\nclaude,b,"cut', 'Quote Not Closed'],
    ['provider,sessionId,name,Name\n', 'two columns called name'],
    ['provider,sessionId,title\n', 'line 1 has no column called name'],
    ['just some notes', 'the columns provider, sessionId, name'],
    [Buffer.from('provider,sessionId,name\nclaude,a,Café', 'latin1'), 'CSV UTF-8'],
    ['', 'empty'],
  ]
  const path = join(box.root, 'corrupt')
  expect((await box.refusal(['import', path])).message).toContain('does not exist')
  for (const [content, cause] of corrupt) {
    writeFileSync(path, content)
    expect
      .soft(await box.refusal(['import', good, path]))
      .toMatchObject({ code: 'INVALID_FILE', exit: 1, message: expect.stringContaining(cause) })
  }
  expect((await box.json(['export'])).names).toEqual([])
  expect(existsSync(join(box.data, 'imports'))).toBe(false)
})

test("a first serve offers Freshell's names, and takes none unasked", async ({ stopped: box }) => {
  const config = box.write('home/.freshell/config.json', {
    sessionOverrides: { 'claude:a': { titleOverride: 'Theirs' } },
  })
  expect((await box.run(['serve', '--detach'])).stdout).toContain('callsign import ~/.freshell/config.json')
  expect((await box.json(['export'])).names).toEqual([])
  await box.json(['import', config])
  expect((await box.run(['serve', '--detach'])).stdout).not.toContain('Freshell')
})

test('renaming to the text that an import gave still protects it from a later file', async ({ box }) => {
  const take = (name: string, day: string) =>
    box.json([
      'import',
      box.write('names.csv', `provider,sessionId,name,source,renamedAt\nclaude,a,${name},user,${day}T00:00Z`),
    ])
  await take('First', '2025-01-01')
  expect((await box.json(['rename', 'a', 'First'])).name.revision).toBe(2)
  expect(await take('Second', '2025-02-01')).toMatchObject({ taken: 0, kept: 1 })
})

test('a corrected file wins whatever its spelling, and a row that loses is reported and can be forced', async ({
  box,
}) => {
  const saved = (file: string, day: number, ...rows: string[]) => {
    const path = box.write(file, ['provider,sessionId,name', ...rows].join('\n'))
    utimesSync(path, new Date(2025, 0, day), new Date(2025, 0, day))
    return path
  }
  const names = async () => (await box.json(['export'])).names.map(({ name, source }: any) => `${source}: ${name}`)
  const first = saved('first.csv', 1, 'claude,a,Mango', 'claude,b,Mango', 'claude,c,Mango', 'claude,d,Same')
  await box.json(['import', first])
  await box.call('rename', { target: 'c', name: 'Mine' })
  const rows = ['claude,a,Apple', 'claude,b,Zebra', 'claude,c,Theirs', 'claude,d,Same', 'claude,a,Twice']
  const corrected = saved('corrected.csv', 2, ...rows)
  expect((await box.run(['import', corrected])).stdout.split('\n').slice(0, 4)).toEqual([
    '2 taken, 3 kept as they were, 0 unreadable.',
    '  line 4: kept "Mine", not "Theirs". You chose the saved name, and no file replaces that.',
    expect.stringContaining('line 6: kept "Apple", not "Twice". The same conversation is on line 2'),
    expect.stringContaining('--force'),
  ])
  expect((await box.json(['import', first])).differing[0]).toMatchObject({
    file: first,
    where: 'line 2',
    sessionId: 'a',
    reason: expect.stringContaining('saved later'),
  })
  expect(await names()).toEqual(['imported: Apple', 'imported: Zebra', 'user: Mine', 'imported: Same'])

  for (const taken of [1, 0]) expect(await box.json(['import', corrected, '--force'])).toMatchObject({ taken })
  expect(await names()).toEqual(['imported: Apple', 'imported: Zebra', 'user: Theirs', 'imported: Same'])
})

test("a UUID is one id in either case, in a file and as a target, and OpenCode's ids keep their case", async ({
  box,
}) => {
  const id = '4f432e7c-8f52-476d-bb11-838d99f54539'
  const take = (...rows: string[]) =>
    box.json(['import', box.write('names.csv', ['provider,sessionId,name,source', ...rows].join('\n'))])
  await take(`claude,${id.toUpperCase()},Lower rank,agent`, 'opencode,ses_aB,One,', 'opencode,ses_Ab,Two,')
  await take(`claude,${id},Higher rank,`)
  await box.json(['rename', id.toUpperCase(), 'Mine'])
  expect((await box.json(['export'])).names).toMatchObject([
    { sessionId: id, name: 'Mine' },
    { sessionId: 'ses_Ab' },
    { sessionId: 'ses_aB' },
  ])
})
