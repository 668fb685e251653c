import { appendFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { claudeRecords, linesOf, write } from '../support/agent-stores.ts'
import { toolOutput, writeConversations } from './conversations.ts'
import { BenchBox, mb, MB, ms, procField, type Row } from './measure.ts'
import { prose } from './work.ts'

const CONVERSATIONS = 3000
const BYTES = { giant: 1500 * MB, giantLine: 50 * MB, eachOtherLog: 200_000 }

function fill(box: BenchBox) {
  writeConversations(box, CONVERSATIONS - 1, {
    messages: 20,
    words: 100,
    toolBytes: BYTES.eachOtherLog,
    kinds: ['claude', 'claude', 'claude', 'codex', 'codex', 'opencode'],
  })
  const output = toolOutput(20_000).repeat(BYTES.eachOtherLog / 20_000)
  const giant = write.claude(box, { said: ['the giant', 'yes'] })
  appendFileSync(giant.path, toolOutput(BYTES.giantLine))
  while (statSync(giant.path).size < BYTES.giant) {
    const turn = claudeRecords(giant.sessionId, box.project, [prose(50), prose(200)], Date.now())
    appendFileSync(giant.path, linesOf(turn) + output)
  }
  appendFileSync(giant.path, '{"type":"user","message":{"con')
  return giant
}

async function run(box: BenchBox, newest: string) {
  const began = performance.now()
  const since = () => ms(performance.now() - began)
  const { pid } = await box.serve()
  const client = await box.connect()
  const figures: Record<string, string> = {}
  for (; ; await sleep(20)) {
    const { conversations, total, indexing } = await client.call('history', {})
    const hasNewest = conversations.length === 50 && conversations.some(({ sessionId }) => sessionId === newest)
    if (hasNewest) figures['the newest 50 listed'] ??= since()
    if (total === CONVERSATIONS) figures['all listed'] ??= since()
    if (!indexing) break
  }
  figures['all searchable'] = since()
  figures['read, the program included'] = mb(procField(pid, 'io', 'rchar'))
  figures['peak memory'] = mb(procField(pid, 'status', 'VmHWM') * 1024)
  await box.json(['stop'])
  figures['index on disk'] = mb(statSync(join(box.data, 'history.db')).size)
  return figures
}

export async function indexing(): Promise<Row[]> {
  await using box = new BenchBox()
  const { sessionId } = fill(box)
  const [first, again] = [await run(box, sessionId), await run(box, sessionId)]
  return Object.entries(first).map(([what, callsign]) => ({
    work: `First index of 2 GB: ${what}`,
    callsign,
    against: `a restart: ${again[what]}`,
  }))
}
