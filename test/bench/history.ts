import { appendFileSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { AGENT_KINDS } from '../../src-shared/kinds.ts'
import { claudeRecords, linesOf, write } from '../support/agent-stores.ts'
import { Sandbox } from '../support/sandbox.ts'

/* History at the size that docs/history.md describes. It reads /proc, so it needs Linux, and 3 GB of scratch space. */

const MB = 1e6
const [CONVERSATIONS, PROJECTS, MESSAGES] = [3000, 60, 20]
const BYTES = { giant: 1500 * MB, giantLine: 50 * MB, eachOtherLog: 200_000 }

let seed = 1
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
const vocabulary = Array.from({ length: 50_000 }, () => random().toString(36).replace(/[\d.]/g, '').slice(0, 8))
/** Word frequencies fall off as they do in prose. */
const prose = (words: number) =>
  Array.from({ length: words }, () => vocabulary[Math.floor(vocabulary.length ** random()) - 1]).join(' ')
const toolOutput = (length: number) =>
  linesOf([{ type: 'user', message: { content: [{ type: 'tool_result', content: 'x'.repeat(length) }] } }])

function fill(box: Sandbox) {
  const output = toolOutput(20_000).repeat(BYTES.eachOtherLog / 20_000)
  for (let index = CONVERSATIONS - 1; index > 0; index--) {
    const kind = AGENT_KINDS[index % 6 < 3 ? 0 : index % 6 < 5 ? 1 : 2]
    const said = Array.from({ length: MESSAGES }, () => prose(100))
    const cwd = join(box.home, `project-${index % PROJECTS}`)
    const { path } = write[kind](box, { said, cwd, title: prose(4), at: Date.now() - index * 3_600_000 })
    if (kind !== 'opencode') appendFileSync(path, output)
  }
  const giant = write.claude(box, { said: ['the giant', 'yes'] })
  appendFileSync(giant.path, toolOutput(BYTES.giantLine))
  while (statSync(giant.path).size < BYTES.giant) {
    const turn = claudeRecords(giant.sessionId, box.project, [prose(50), prose(200)], Date.now())
    appendFileSync(giant.path, linesOf(turn) + output)
  }
  giant.say('the needle at the end', 'found')
  appendFileSync(giant.path, '{"type":"user","message":{"con')
  return giant
}

async function run(box: Sandbox, newest: string) {
  const began = performance.now()
  const since = () => `${((performance.now() - began) / 1000).toFixed(2)} s`
  const { pid } = await box.serve()
  const client = await box.connect()
  const figures: Record<string, string> = {}
  let slowest = 0
  for (;;) {
    const asked = performance.now()
    const { conversations, total, indexing } = await client.call('history', {})
    slowest = Math.max(slowest, performance.now() - asked)
    const hasNewest = conversations.length === 50 && conversations.some(({ sessionId }) => sessionId === newest)
    if (hasNewest) figures['The newest 50 listed'] ??= since()
    if (total === CONVERSATIONS) figures['All listed'] ??= since()
    if (!indexing) break
    await sleep(20)
  }
  figures['All searchable'] = since()
  figures['Slowest list meanwhile'] = `${slowest.toFixed(0)} ms`
  const proc = (file: string, field: string) =>
    Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/${file}`, 'utf8'))![1])
  figures['Read, the program included'] = `${(proc('io', 'rchar') / MB).toFixed(0)} MB`

  for (const [label, query] of Object.entries({ rare: 'needle', commonest: vocabulary[0], punctuation: '=>' })) {
    const asked = performance.now()
    const { total } = await client.call('history', { query })
    figures[`Search, ${label}`] = `${(performance.now() - asked).toFixed(0)} ms (${total} found)`
  }
  figures['Peak memory'] = `${((proc('status', 'VmHWM') * 1024) / MB).toFixed(0)} MB`
  await box.json(['stop'])
  figures['Index on disk'] = `${(statSync(join(box.data, 'history.db')).size / MB).toFixed(0)} MB`
  return figures
}

const box = new Sandbox()
try {
  const { sessionId } = fill(box)
  const [first, again] = [await run(box, sessionId), await run(box, sessionId)]
  console.table(Object.fromEntries(Object.keys(first).map((key) => [key, { first: first[key], restart: again[key] }])))
  console.log(box.log())
} finally {
  await box.dispose()
}
