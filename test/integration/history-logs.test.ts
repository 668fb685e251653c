import {
  appendFileSync,
  globSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { expect } from 'vitest'
import { claudeRecords, inOpenCode, linesOf, write } from '../support/agent-stores.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

const MIB = 1024 * 1024

const names = async (box: Sandbox, ...args: string[]) =>
  (await box.history(...args)).conversations.map(({ name }) => name.text).sort()
const saidIn = async (box: Sandbox, target: string) =>
  (await box.json(['preview', target])).said.map(({ text }: { text: string }) => text)

test('torn, giant, unknown and binary lines cost only themselves', async ({ box }) => {
  const { sessionId, path, say } = write.claude(box, { said: ['begun', 'yes'] })
  const line = (text: string) => linesOf(claudeRecords(sessionId, box.project, [text], Date.now()))
  const odd = [
    { type: 'from-the-future' },
    { type: 'user', message: 7 },
    { type: 'user', message: { content: [null] } },
    [],
  ]
  appendFileSync(path, `${line('x'.repeat(50 * MIB))}${linesOf(odd)}{"type":"user","mess\n\0\0\xff\nnull\n`)
  say('after the damage', 'still here')
  const last = line('the 日本語 ending')
  const bytes = Buffer.from(last)
  const inCharacter = bytes.indexOf('本') + 1
  appendFileSync(path, bytes.subarray(0, inCharacter))
  await expect.poll(() => names(box, 'damage')).toEqual(['begun'])

  await box.restart()
  appendFileSync(path, bytes.subarray(inCharacter))
  await expect
    .poll(() => saidIn(box, sessionId))
    .toEqual(['begun', 'yes', 'after the damage', 'still here', 'the 日本語 ending'])
})

test('a log that is rewritten, moved, compressed or archived is still one conversation', async ({ box }) => {
  const claude = write.claude(box, { said: ['first telling', 'yes'] })
  const codex = write.codex(box, { said: ['packed away', 'the zebra'] })
  await box.history()

  const moved = box.folder('moved')
  const retold = claudeRecords(claude.sessionId, moved, ['second telling', 'no', 'and more', 'so'], Date.now())
  writeFileSync(claude.path, linesOf(retold))
  await expect.poll(() => saidIn(box, claude.sessionId)).toEqual(['second telling', 'no', 'and more', 'so'])
  const project = box.folder(`home/.claude/projects/${moved.replace(/[^a-z0-9]/gi, '-')}`)
  renameSync(claude.path, join(project, basename(claude.path)))

  writeFileSync(`${codex.path}.zst`, zstdCompressSync(readFileSync(codex.path)))
  rmSync(codex.path)
  await expect.poll(() => names(box, 'zebra')).toEqual(['packed away'])
  renameSync(`${codex.path}.zst`, join(box.folder('home/.codex/archived_sessions'), `${basename(codex.path)}.zst`))

  await expect.poll(() => box.history('zebra')).toMatchObject({ total: 1, conversations: [{ archived: true }] })
  expect(await box.history('second')).toMatchObject({ total: 1, conversations: [{ directory: moved }] })
  expect((await box.history()).total).toBe(2)
  expect((await box.refusal(['spawn', 'codex', '--resume', codex.sessionId])).message).toContain('codex unarchive')
})

test("OpenCode's growing replies, undone turns and added text are followed", async ({ box }) => {
  const { sessionId, path, say } = write.opencode(box, { said: ['begun', 'yes'] })
  say('go on', 'half')
  await expect.poll(() => saidIn(box, sessionId)).toEqual(['begun', 'yes', 'go on', 'half'])
  inOpenCode(path, (db) => {
    db.exec(`UPDATE part SET data = replace(data, 'half', 'whole'); UPDATE message SET time_updated = time_updated + 1`)
    for (const data of ['{"type":"text","text":"injected","synthetic":true}', '{"type":"tool"}', 'not JSON']) {
      db.prepare('INSERT INTO part SELECT ?, max(id), session_id, ? FROM message').run(`prt_z${data}`, data)
    }
  })
  await expect.poll(() => saidIn(box, sessionId)).toEqual(['begun', 'yes', 'go on', 'whole'])
  inOpenCode(path, (db) => db.exec('DELETE FROM message WHERE id IN (SELECT id FROM message ORDER BY id DESC LIMIT 2)'))
  await expect.poll(() => saidIn(box, sessionId)).toEqual(['begun', 'yes'])
  expect(await names(box, 'whole')).toEqual([])
})

test('a store that cannot be read is reported, keeps its conversations, and is taken up again', async ({ box }) => {
  write.claude(box, { said: ['in claude', 'the zebra'] })
  const { path: database } = write.opencode(box, { said: ['in opencode', 'the zebra'] })
  const codex = write.codex(box, { said: ['in codex', 'the zebra'] })
  await box.history()
  await box.stop()
  // A file in the folder's place is unreadable even to root.
  const projects = join(box.home, '.claude/projects')
  for (const path of [projects, database]) {
    renameSync(path, `${path}.away`)
    writeFileSync(path, 'not what belongs here'.repeat(100))
  }
  const badLog = join(dirname(codex.path), `rollout-2026-01-01T00-00-00-${crypto.randomUUID()}.jsonl.zst`)
  writeFileSync(badLog, 'not compressed')
  await box.startCore()

  const { conversations, problems } = await box.history('zebra')
  expect(conversations.map(({ gone }) => gone)).toEqual([undefined, undefined, undefined])
  expect(problems.map(({ path }) => path).sort()).toEqual([projects, badLog, database].sort())
  expect((await box.run(['history'])).stdout).toContain(`${database}: file is not a database`)

  for (const path of [projects, database, badLog]) rmSync(path)
  for (const path of [projects, database]) renameSync(`${path}.away`, path)
  write.claude(box, { said: ['afterwards', 'the zebra'] })
  await expect.poll(() => box.history('zebra')).toMatchObject({ total: 4, problems: [] })
})

test('a damaged index is built again', async ({ box }) => {
  for (let index = 0; index < 20; index++) write.claude(box, { said: [`number ${index}`, 'the zebra '.repeat(500)] })
  await box.history()
  for (const from of [0, 8192]) {
    await box.stop()
    const path = join(box.data, 'history.db')
    writeFileSync(path, readFileSync(path).fill(0xa5, from))
    await box.startCore()
    await expect.poll(async () => (await box.history('zebra')).total).toBe(20)
  }
})

test('a kill during indexing neither loses nor repeats a message', async ({ stopped: box }) => {
  const said = Array.from({ length: 6000 }, (_, index) => `message ${index} ${'filler '.repeat(400)}`)
  const { sessionId } = write.claude(box, { said })
  await box.startCore()
  const client = await box.connect()
  await expect.poll(async () => (await client.call('history', {})).total, { interval: 5 }).toBe(1)
  await box.crash()
  await box.history()
  const end = await box.json(['preview', sessionId])
  expect([end.total, end.said.at(-1).text.slice(0, 12)]).toEqual([6000, 'message 5999'])
})

test.skipIf(process.platform !== 'linux')(
  "sub-agents' logs are never read, the others once, a restart reads only new bytes, and no log is written (needs /proc)",
  async ({ stopped: box }) => {
    const blob = linesOf([{ type: 'api-request-blob', data: 'x'.repeat(MIB / 16) }]).repeat(16 * 40)
    const claude = write.claude(box, { said: ['begun', 'yes'], title: 'Long' })
    const codex = write.codex(box, { said: ['begun too', 'yes'], title: 'Long too' })
    const nested = write.codex(box, { said: [], meta: { parent_thread_id: codex.sessionId } })
    const subagents = join(claude.path.replace('.jsonl', ''), 'subagents')
    mkdirSync(subagents, { recursive: true })
    for (const path of [claude.path, codex.path, nested.path, join(subagents, 'agent-1.jsonl')])
      appendFileSync(path, blob)
    const bytesRead = async () => {
      const { pid } = await box.startCore()
      await box.history()
      return Number(/rchar: (\d+)/.exec(readFileSync(`/proc/${pid}/io`, 'utf8'))![1])
    }
    const stores = () =>
      globSync(`${box.home}/.{claude,codex}/**/*.jsonl`).map((path) => [path, readFileSync(path).length])
    const before = stores()

    expect(await bytesRead()).toBeLessThan(2.5 * blob.length)
    expect(stores()).toEqual(before)
    await box.stop()
    for (const { say } of [claude, codex, nested]) say('the zebra', 'yes')
    expect(await bytesRead()).toBeLessThan(blob.length / 4)
    expect(await names(box, 'zebra')).toEqual(['Long', 'Long too'])
  },
)

test('a store behind a link to a missing disk is not an empty one', async ({ stopped: box }) => {
  const disk = box.folder('disk')
  write.claude(box, { said: ['on the disk', 'the zebra'], store: disk })
  symlinkSync(disk, join(box.home, '.claude'))
  await box.startCore()
  await box.history()
  renameSync(disk, `${disk}.away`)
  await box.restart()
  expect(await box.history('zebra')).toMatchObject({
    total: 1,
    problems: [{ problem: expect.stringContaining('a link') }],
  })
  renameSync(`${disk}.away`, disk)
  await expect.poll(() => box.history('zebra')).toMatchObject({ total: 1, problems: [] })
})

test("a byte order mark, a wrong clock and Codex's unreadable titles hide nothing", async ({ stopped: box }) => {
  const { path } = write.codex(box, { said: ['marked', 'yes'], at: Date.now() - 60_000 })
  writeFileSync(path, `\uFEFF${readFileSync(path, 'utf8')}`)
  box.folder('home/.codex/session_index.jsonl')
  write.claude(box, { said: ['from the future', 'yes'], at: Date.UTC(2099, 0) }).say('and today', 'yes')
  await box.startCore()
  const { conversations, problems } = await box.history()
  expect(conversations.map(({ name, updatedAt }) => [name.text, Date.parse(updatedAt) <= Date.now()])).toEqual([
    ['from the future', true],
    ['marked', true],
  ])
  expect(problems[0]?.path).toContain('session_index.jsonl')
})

test("the title at the head of a fork's log is not taken before the rest has been written", async ({ box }) => {
  const sessionId = '7c1f3a52-9d04-4b6e-8a11-2f5e6c7d8e90'
  await box.json([
    'import',
    box.write('names.csv', `provider,sessionId,name,source\nclaude,${sessionId},Fork,generated\n`),
  ])
  const head = { type: 'custom-title', customTitle: 'Parent', sessionId }
  box.write(`home/.claude/projects/shop/${sessionId}.jsonl`, `${JSON.stringify(head)}\n`)
  write.claude(box, { said: ['a later job', 'Done.'] })
  await expect.poll(() => box.history('later')).toMatchObject({ total: 1 })
  expect((await box.show(sessionId)).name).toMatchObject({ text: 'Fork', source: 'generated' })
})
