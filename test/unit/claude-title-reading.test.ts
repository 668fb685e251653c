import * as fc from 'fast-check'
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { claudeHistory } from '../../src-main/agents/claude/history.ts'
import type { ReadProgress } from '../../src-main/conversations/history/agent-history.ts'
import { claudeRecords, linesOf } from '../support/agent-stores.ts'

const title = fc.constantFrom('One', 'Two', 'Three')
const records = fc.oneof(
  title.map((customTitle) => [{ type: 'custom-title', customTitle }]),
  title.map((aiTitle) => [{ type: 'ai-title', aiTitle }]),
  // Each begins at the root, so it is a rewind too.
  fc.constantFrom('a', 'parent').map((id) => {
    return claudeRecords('a', '/shop', ['go', 'x'.repeat(50_000)], 0, null).map((one) => ({ ...one, session_id: id }))
  }),
  fc.constant([{ type: 'custom-title', customTitle: 'Too long to be one', data: '長'.repeat(100_000) }]),
)
const step = fc.record({
  records,
  isRewrite: fc.nat(9).map((chance) => chance === 0),
  reads: fc.subarray(['glance', 'messages', 'titles']),
})

test("a transcript's titles are the same whether or not its messages were read on the way", async () => {
  const home = mkdtempSync(join(tmpdir(), 'callsign-titles-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const open = () => claudeHistory.open({ env: { HOME: home }, checkpoints: new Map(), changed: () => undefined })
  const entry = { key: join(home, 'a.jsonl'), sessionId: 'a', version: '', changedAt: 0, size: 0, archived: false }

  const property = fc.asyncProperty(fc.array(step), async (steps) => {
    writeFileSync(entry.key, '')
    const reader = open()
    const expectTitlesAsIfNew = async () =>
      expect(await reader.titles('a', 0, entry.key)).toEqual(await open().titles('a', 0, entry.key))
    let progress: ReadProgress | undefined
    for (const [index, { records, isRewrite, reads }] of steps.entries()) {
      const write = isRewrite ? writeFileSync : appendFileSync
      write(entry.key, linesOf([...records, { type: 'mode', sessionId: 'a', data: 'x'.repeat(index) }]))
      if (reads.includes('glance') || reads.includes('messages')) {
        for await (const batch of reader.read(entry, progress)) {
          progress = batch.progress
          if (!reads.includes('messages')) break
        }
      }
      if (reads.includes('titles')) await expectTitlesAsIfNew()
    }
    await expectTitlesAsIfNew()
  })
  await fc.assert(property, { numRuns: 30 })
})
