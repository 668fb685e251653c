import * as fc from 'fast-check'
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { claudeHistory } from '../../src-main/agents/claude/history.ts'
import type { ReadProgress } from '../../src-main/conversations/history/agent-history.ts'
import { claudeRecords, linesOf } from '../support/agent-stores.ts'

/** A turn hangs from the last, or from any earlier one, as after a rewind or with a second Claude Code on the same log. */
const turn = fc.record({ from: fc.option(fc.nat(), { freq: 2 }), isReadAfter: fc.boolean() })

test("a transcript reads as its last turn's line of descent, however often it is read on the way", async () => {
  const home = mkdtempSync(join(tmpdir(), 'callsign-branches-'))
  const store = claudeHistory.open({ env: { HOME: home }, checkpoints: new Map(), changed: () => undefined })
  onTestFinished(() => {
    store.close()
    rmSync(home, { recursive: true })
  })
  const entry = { key: join(home, 'a.jsonl'), sessionId: 'a', version: '', changedAt: 0, size: 0, archived: false }

  const property = fc.asyncProperty(fc.array(turn, { minLength: 1, maxLength: 12 }), async (turns) => {
    rmSync(entry.key, { force: true })
    const ends = [{ uuid: null as string | null, said: [] as string[] }]
    let [read, progress] = [[] as string[], undefined as ReadProgress | undefined]
    for (const [index, { from, isReadAfter }] of turns.entries()) {
      const parent = ends[(from ?? index) % ends.length]!
      const said = [`prompt ${index}`, `answer ${index}`]
      const records = claudeRecords('a', home, said, 0, parent.uuid)
      appendFileSync(entry.key, linesOf(records))
      ends.push({ uuid: records[1]!.uuid, said: [...parent.said, ...said] })
      if (!isReadAfter && index < turns.length - 1) continue
      for await (const reading of store.read(entry, progress)) {
        progress = JSON.parse(JSON.stringify(reading.progress)) as ReadProgress
        read = [...read.slice(0, progress.count - reading.messages.length), ...reading.messages.map(({ text }) => text)]
      }
      expect(read).toEqual(ends.at(-1)!.said)
    }
  })
  await fc.assert(property, { numRuns: 100 })
})
