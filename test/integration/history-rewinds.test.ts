import Database from 'better-sqlite3'
import { randomUUID } from 'node:crypto'
import { appendFileSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { expect } from 'vitest'
import type { Preview } from '../../src-shared/history.ts'
import { claudeRecords, inOpenCode, lastUuidIn, linesOf, write, type Written } from '../support/agent-stores.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

/* The records here are those of the real CLIs, cut down. test/agents/history.spec.ts has them rewind for real. */

const DAY = 24 * 60 * 60_000

/** Of `reply`, of the preview and of a search for a word that only discarded messages have. */
async function expectConversation(box: Sandbox, { sessionId }: Written, said: string[]) {
  const client = await box.connect()
  expect((await client.call('reply', { target: sessionId })).text).toBe(said.at(-1))
  const previewed = async () => (await client.call('preview', { target: sessionId })).said.map(({ text }) => text)
  await expect.poll(previewed).toEqual(said)
  expect((await client.call('history', { query: 'discarded' })).total).toBe(0)
}

/** Appends one record to a Claude Code transcript, under its last unless told otherwise, and returns its id. */
function addToClaude({ path, sessionId }: Written, cwd: string, record: object) {
  const uuid = randomUUID()
  appendFileSync(path, linesOf([{ parentUuid: lastUuidIn(path), isSidechain: false, uuid, cwd, sessionId, ...record }]))
  return uuid
}
const prompt = (content: unknown) => ({ type: 'user', message: { content } })
const answer = (text: string) => ({ type: 'assistant', message: { content: [{ type: 'text', text }] } })
const toolResult = prompt([{ type: 'tool_result', content: 'done' }])

function addToCodex({ path }: Written, ...records: [type: string, payload: object][]) {
  appendFileSync(path, linesOf(records.map(([type, payload]) => ({ type, payload }))))
}
const forModel = (text: string) => ({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] })

test("Claude Code's rewinds discard turns, and its parallel tools and compactions do not", async ({ box }) => {
  const claude = write.claude(box, { said: ['one', 'first'] })
  const add = (record: object) => addToClaude(claude, box.project, record)
  const afterOne = add({ type: 'system', subtype: 'turn_duration' })
  claude.say('discarded prompt', 'discarded answer')
  await expect.poll(async () => (await box.history('discarded')).total).toBe(1)

  add({ type: 'system', subtype: 'local_command', parentUuid: afterOne })
  add(prompt('two'))
  const call = add({ type: 'assistant', message: { content: [{ type: 'tool_use' }] } })
  add(answer('between the calls'))
  add(toolResult)
  add({ ...toolResult, parentUuid: call })
  const afterTwo = add(answer('second'))
  add({ type: 'system', subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: afterTwo })
  add({ ...prompt('A summary of what was discarded.'), isCompactSummary: true })
  add(prompt('<command-name>/compact</command-name>'))
  const kept = ['one', 'first', 'two', 'between the calls', 'second']
  await expectConversation(box, claude, kept)

  await box.restart()
  claude.say('discarded again', 'discarded too')
  const mark = { type: 'last-prompt', explicit: true, rewound: true, sessionId: claude.sessionId }
  appendFileSync(claude.path, linesOf([{ ...mark, leafUuid: afterTwo }]))
  await expectConversation(box, claude, kept)

  add({ ...prompt('from a lost parent'), parentUuid: randomUUID() })
  add(answer('third'))
  await expectConversation(box, claude, [...kept, 'from a lost parent', 'third'])
  appendFileSync(claude.path, linesOf(claudeRecords(claude.sessionId, box.project, ['anew', 'so'], Date.now(), null)))
  await expectConversation(box, claude, ['anew', 'so'])
})

test("Codex's rewinds and forks keep the earlier turns, wherever those are filed", async ({ box }) => {
  const first = write.codex(box, { said: ['one', 'first'], at: Date.now() - 9 * DAY, title: 'Kept name' })
  const afterOne = statSync(first.path).size
  first.say('discarded prompt', 'discarded answer')
  await expect.poll(async () => (await box.history('discarded')).total).toBe(1)

  // A first line longer than one read.
  const meta = { base_instructions: 'x'.repeat(200_000) }
  const second = write.codex(box, { said: [], base: { of: first, bytes: afterOne }, meta, at: Date.now() - DAY })
  await expect.poll(async () => (await box.history('discarded')).total).toBe(0)
  await expectConversation(box, second, ['one', 'first'])
  second.say('two', 'second')
  const afterTwo = statSync(second.path).size
  second.say('three', 'third')
  await expectConversation(box, second, ['one', 'first', 'two', 'second', 'three', 'third'])
  expect(await box.history()).toMatchObject({ total: 1, conversations: [{ name: { text: 'Kept name' } }] })

  await box.stop()
  const archive = box.folder('home/.codex/archived_sessions')
  const packed = join(archive, `${basename(first.path)}.zst`)
  writeFileSync(packed, zstdCompressSync(readFileSync(first.path)))
  rmSync(first.path)
  renameSync(packed, `${packed}.away`)
  const fork = write.codex(box, { said: ['aside', 'forked'], base: { of: second, bytes: afterTwo, isFork: true } })
  await box.startCore()
  expect((await box.history()).problems).toContainEqual({
    path: fork.path,
    problem: expect.stringContaining(first.sessionId),
  })
  renameSync(`${packed}.away`, packed)
  await expect.poll(() => box.history()).toMatchObject({ total: 2, problems: [] })
  await expectConversation(box, fork, ['one', 'first', 'two', 'second', 'aside', 'forked'])
})

test("Codex's summaries and rolled-back turns are no replies, and its plans are", async ({ box }) => {
  const codex = write.codex(box, { said: ['one', 'first', 'discarded', 'discarded', 'discarded', 'discarded'] })
  await box.history()
  addToCodex(
    codex,
    ['event_msg', { type: 'thread_rolled_back', num_turns: 2 }],
    ['response_item', forModel('A summary of what was discarded.')],
    ['compacted', { message: 'A summary of what was discarded.' }],
  )
  await expectConversation(box, codex, ['one', 'first'])

  const plan = 'Here.\n<proposed_plan>\n# Plan\n</proposed_plan>'
  addToCodex(
    codex,
    ['event_msg', { type: 'user_message', message: 'plan it' }],
    ['event_msg', { type: 'item_completed', item: { type: 'Plan', text: '# Plan\n' } }],
    ['event_msg', { type: 'agent_message', message: 'Here.\n' }],
    ['response_item', forModel(plan)],
  )
  await expectConversation(box, codex, ['one', 'first', 'plan it', plan])
})

test("OpenCode's undo hides turns until a redo, and its summaries are no replies", async ({ box }) => {
  const opencode = write.opencode(box, {
    said: ['one', 'first', 'two', 'second', '', 'A summary of what was discarded.'],
  })
  const change = (sql: string) => inOpenCode(opencode.path, (db) => db.exec(sql))
  const undoFrom = (place: number) =>
    change(
      `UPDATE session SET revert = json_object('messageID', (SELECT id FROM message ORDER BY id LIMIT ${place}, 1))`,
    )
  change(
    `UPDATE message SET data = json_set(data, '$.summary', json('true')), time_updated = 1 WHERE id = (SELECT max(id) FROM message)`,
  )
  change(`UPDATE message SET data = json_set(data, '$.summary', json('{"diffs":[]}')) WHERE data ->> 'role' = 'user'`)
  await expectConversation(box, opencode, ['one', 'first', 'two', 'second'])

  undoFrom(2)
  await expectConversation(box, opencode, ['one', 'first'])
  undoFrom(0)
  expect(await box.refusal(['reply', opencode.sessionId])).toMatchObject({ code: 'NO_REPLY' })
  await expect.poll(async () => (await box.history('first')).total).toBe(0)
  expect((await box.history()).conversations.map(({ gone }) => gone)).toEqual([undefined])
  change('UPDATE session SET revert = NULL')
  await expectConversation(box, opencode, ['one', 'first', 'two', 'second'])
})

test('an API error is no reply, and a remark before one is marked', async ({ box }) => {
  const [claude, codex, opencode] = [write.claude, write.codex, write.opencode].map((make) =>
    make(box, { said: ['one', 'first'] }),
  ) as [Written, Written, Written]
  const fail = (...said: string[]) => {
    const [asked = '', remark = ''] = said
    for (const log of [claude, codex, opencode]) log.say(asked, remark)
    addToClaude(claude, box.project, { ...answer('API Error: 529 Overloaded'), isApiErrorMessage: true })
    addToCodex(codex, ['event_msg', { type: 'task_complete', error: { message: 'Overloaded' } }])
    const error = `json_set(data, '$.error', json('{"name":"APIError","data":{"message":"Overloaded"}}'))`
    inOpenCode(opencode.path, (db) =>
      db.exec(`UPDATE message SET data = ${error} WHERE id = (SELECT max(id) FROM message)`),
    )
  }
  const client = await box.connect()
  const replies = () =>
    Promise.allSettled([claude, codex, opencode].map(({ sessionId }) => client.call('reply', { target: sessionId })))

  fail('two')
  const refusal = { reason: { failure: { code: 'NO_REPLY', message: expect.stringContaining('Overloaded') } } }
  expect(await replies()).toMatchObject([refusal, refusal, refusal])
  fail('three', 'Let me look.')
  const remark = { value: { text: 'Let me look.', unfinished: true } }
  expect(await replies()).toMatchObject([remark, remark, remark])
  for (const log of [claude, codex, opencode]) log.say('four', 'fourth')
  expect(JSON.stringify(await replies())).not.toMatch(/rejected|unfinished/)
})

test('a conversation that began with only a slash command is listed', async ({ box }) => {
  const claude = write.claude(box, {
    said: ['<command-message>init</command-message>\n<command-name>/init</command-name>', 'Written.'],
  })
  await expectConversation(box, claude, ['/init', 'Written.'])
  expect((await box.history()).conversations).toMatchObject([{ name: { text: '/init' } }])
})

test('a log in an unknown format is named, also after a restart, and one with nothing said is not', async ({
  stopped: box,
}) => {
  const [claude, codex] = [write.claude(box, { said: [], title: 'Only named' }), write.codex(box, { said: [] })]
  const newClaude = join(dirname(claude.path), `${randomUUID()}.jsonl`)
  writeFileSync(newClaude, linesOf([{ type: 'turn', sessionId: 'x', role: 'user', text: 'hello' }]))
  const oldCodex = codex.path.replace(codex.sessionId, randomUUID())
  writeFileSync(oldCodex, linesOf([{ id: 'x', instructions: null }, forModel('hello')]))
  const changed = write.claude(box, { said: ['one', 'first'] })
  addToClaude(changed, box.project, { type: 'assistant', message: { parts: ['second'] } })
  const database = join(box.folder('home/.local/share/opencode'), 'opencode.db')
  new Database(database).exec('CREATE TABLE threads (id)').close()

  const named = async () =>
    (await box.history()).problems.map(({ path, problem }) => (/format/.test(problem) ? path : problem)).sort()
  const unknown = [newClaude, oldCodex, changed.path, database].sort()
  await box.startCore()
  expect(await named()).toEqual(unknown)
  await box.restart()
  expect(await named()).toEqual(unknown)
  expect((await box.refusal(['reply', changed.sessionId])).message).toContain('format')

  for (const path of [newClaude, oldCodex, database]) rmSync(path)
  changed.say('three', 'third')
  await expect.poll(named).toEqual([])
})

test("a conversation's folder follows a resume elsewhere, and not a cd in its shell", async ({ box }) => {
  for (const kind of ['claude', 'codex']) box.silentAgent(kind)
  const [old, moved, inside] = [box.folder('old'), box.folder('moved'), box.folder('moved/src')]
  const claude = write.claude(box, { said: ['one', 'first'], cwd: old })
  const first = write.codex(box, { said: ['one', 'first'], cwd: old, at: Date.now() - 9 * DAY })
  await box.history()
  rmSync(old, { recursive: true })

  addToClaude(claude, moved, prompt('two'))
  for (const record of [toolResult, answer('second'), prompt('three'), answer('third')])
    addToClaude(claude, inside, record)
  const codex = write.codex(box, { said: [], cwd: old, base: { of: first, bytes: statSync(first.path).size } })
  addToCodex(
    codex,
    ['turn_context', { cwd: moved }],
    ['response_item', { type: 'function_call_output', output: 'x'.repeat(600_000) }],
  )
  await expect.poll(() => box.history()).toMatchObject({ conversations: [{ directory: moved }, { directory: moved }] })
  expect((await box.spawn('claude', '--resume', claude.sessionId)).cwd).toBe(moved)
  expect((await box.spawn('codex', '--resume', codex.sessionId)).cwd).toBe(moved)
})

test('an index from 0.2.0, which has discarded turns in it, is built again', async ({ box }) => {
  const claude = write.claude(box, { said: ['one', 'first'] })
  await box.history()
  await box.stop()
  new Database(join(box.data, 'history.db'))
    .exec("UPDATE messages SET text = 'discarded'; PRAGMA user_version = 1")
    .close()
  await box.startCore()
  await box.history()
  expect((await box.json<Preview>(['preview', claude.sessionId])).said).toMatchObject([
    { text: 'one' },
    { text: 'first' },
  ])
})
