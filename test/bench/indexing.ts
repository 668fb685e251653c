import { appendFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { claudeRecords, linesOf, write } from '../support/agent-stores.ts'
import { toolOutput, writeConversations } from './conversations.ts'
import { BenchBox, mb, MB, ms, procField, type Row } from './measure.ts'
import { prose } from './work.ts'

const CONVERSATIONS = 3000
const BYTES = { giant: 1500 * MB, giantLine: 50 * MB, eachOtherLog: 200_000 }
/** Half of what it once took on the machine of docs/performance.md, and the logs' 2.1 GB with a tenth to spare. */
const MOST = { searchableMs: 12_000, readBytes: 2300 * MB }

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
  const since = () => performance.now() - began
  const { pid } = await box.serve()
  const client = await box.connect()
  const listed: { newest?: number; all?: number } = {}
  for (; ; await sleep(20)) {
    const { conversations, total, indexing } = await client.call('history', {})
    const hasNewest = conversations.length === 50 && conversations.some(({ sessionId }) => sessionId === newest)
    if (hasNewest) listed.newest ??= since()
    if (total === CONVERSATIONS) listed.all ??= since()
    if (!indexing) break
  }
  const [searchable, read, peak] = [since(), procField(pid, 'io', 'rchar'), procField(pid, 'status', 'VmHWM') * 1024]
  await box.json(['stop'])
  const { newest: newestListed = NaN, all: allListed = NaN } = listed
  return { newestListed, allListed, searchable, read, peak, disk: statSync(join(box.data, 'history.db')).size }
}

export async function indexing(): Promise<Row[]> {
  await using box = new BenchBox()
  const { sessionId } = fill(box)
  const [first, again] = [await run(box, sessionId), await run(box, sessionId)]
  const row = (what: string, figure: keyof typeof first, show: typeof ms, most?: number): Row => ({
    work: `First index of 2 GB: ${what}`,
    callsign: show(first[figure]),
    against: `a restart: ${show(again[figure])}`,
    ...(most && { target: `≤ ${show(most)}`, isMet: first[figure] <= most }),
  })
  return [
    row('the newest 50 listed', 'newestListed', ms),
    row('all listed', 'allListed', ms),
    row('all searchable', 'searchable', ms, MOST.searchableMs),
    row('read, the program and its databases included', 'read', mb, MOST.readBytes),
    row('peak memory', 'peak', mb),
    row('index on disk', 'disk', mb),
  ]
}
