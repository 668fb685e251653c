import Database from 'better-sqlite3'
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { usageFields } from '../../src-cli/output/usage.ts'
import { limitsIn } from '../../src-main/agents/claude/chat/usage.ts'
import { withTotal } from '../../src-main/agents/claude/tally.ts'
import { claudeUsage } from '../../src-main/agents/claude/usage.ts'
import { codexUsage } from '../../src-main/agents/codex/usage.ts'
import { UsageTail } from '../../src-main/agents/logs/usage-tail.ts'
import { contextTokensOf } from '../../src-main/agents/opencode/context.ts'
import { opencodeUsage } from '../../src-main/agents/opencode/usage.ts'
import type { AgentUsage } from '../../src-main/agents/usage.ts'
import { describeUsage, withStated, type SavedUsage, type StatedUsage } from '../../src-main/conversations/usage.ts'
import records from '../fixtures/usage-records.json' with { type: 'json' }
import { linesOf } from '../support/agent-stores.ts'

/* The records are the real agents', with a stand-in that counted 10,000 tokens, 500 cached ones and 30 of output. */

const { claude, codex, opencode } = records
const resetsAt = '2026-12-31T13:26:24.000Z'
const limits = [
  { name: '5-hour', usedPercent: 23, resetsAt },
  { name: 'Weekly', usedPercent: 85, resetsAt },
]

function scratch(name: string) {
  const folder = mkdtempSync(join(tmpdir(), 'callsign-usage-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return join(folder, name)
}

/** Returns what adds to a log, and gives the figures that are then shown. */
function logOf({ log }: AgentUsage) {
  const tail = new UsageTail(scratch('log.jsonl'), log!)
  writeFileSync(tail.path, '')
  return async (...added: object[]) => {
    appendFileSync(tail.path, linesOf(added))
    return describeUsage({}, await tail.read())
  }
}

const after = (statements: StatedUsage[], forkedFrom?: string) => {
  const usage = statements.reduce<SavedUsage>((saved, one) => withStated({ usage: saved, forkedFrom }, one), {})
  return describeUsage({ usage: JSON.parse(JSON.stringify(usage)) })
}

test("Codex's rollout gives the context and the plan, and another model's window is not known until it replies", async () => {
  const add = logOf(codexUsage)
  expect(await add(codex.turn)).toEqual({ model: 'stand-in' })
  expect(await add(codex.reply)).toEqual({ model: 'stand-in', contextTokens: 10_530, contextWindow: 258_400, limits })
  expect(await add(codex.compacted)).toMatchObject({ contextTokens: 6787 })
  expect(await add(codex.otherModel)).toEqual({ model: 'gpt-6.2-sol', contextTokens: 6787, limits })
})

test('figures are found behind a long output, and not in text that only quotes them', async () => {
  const output = { type: 'response_item', payload: { output: JSON.stringify(codex.compacted).repeat(100) } }
  const add = logOf(codexUsage)
  const figures = await add(codex.turn, codex.reply, ...Array.from({ length: 20 }, () => output))
  expect(figures).toMatchObject({ model: 'stand-in', contextTokens: 10_530 })
})

test("Claude Code's transcript gives no window or cost, and a sub-agent's reply does not count", async () => {
  const add = logOf(claudeUsage)
  expect(await add(claude.reply, claude.subAgent)).toEqual({ model: 'claude-sonnet-5-6', contextTokens: 10_500 })
  expect(await add(claude.compacted)).toEqual({ model: 'claude-sonnet-5-6' })
})

test("a Claude Code chat's plan limits are those of its event", () => {
  expect(limitsIn(claude.limits)).toEqual(limits)
  expect(limitsIn({ ...claude.limits, unifiedWindows: undefined })).toBeUndefined()
})

test('what Claude Code counts for a model that it has no price for is left out, and said to be', () => {
  const known = withTotal(withTotal(undefined, 2, false), 3, false)
  expect(after([{ cost: known.cost }])).toEqual({ costUsd: 3 })
  expect(after([{ cost: withTotal(known, 9, true).cost }])).toEqual({ costUsd: 3, costIsPartial: true })
  expect(after([{ cost: withTotal(withTotal(undefined, 0, false), 9, true).cost }])).toBeUndefined()
})

test("OpenCode's compaction leaves the context unknown, and a window of 0 is none", () => {
  expect([opencode.reply, opencode.compacted, { role: 'user' }].map(contextTokensOf)).toEqual([10_530, null, undefined])
  const entry = opencodeUsage.readEntry!({ model: 'a/b', contextTokens: 5, contextWindow: 0, cost: 0 })
  expect(after([entry!])).toEqual({ model: 'a/b', contextTokens: 5 })
})

test("an OpenCode conversation's cost has its sub-agents', and not what a fork copied", async () => {
  const OPENCODE_DB = scratch('opencode.db')
  const db = new Database(OPENCODE_DB).exec(`
    CREATE TABLE session (id, parent_id, cost, time_created); CREATE TABLE message (session_id, time_created, data);
    INSERT INTO session VALUES ('first', NULL, 0.5, 1), ('sub', 'first', 2, 3), ('fork', NULL, 0.75, 5), ('free', NULL, 0, 1);
    INSERT INTO message VALUES ('first', 2, '{"cost":0.5}'), ('fork', 2, '{"cost":0.5}'), ('fork', 6, '{"cost":0.25}')`)
  db.close()
  const costs = await Promise.all(['first', 'fork', 'free'].map((id) => opencodeUsage.readCost!(id, { OPENCODE_DB })))
  expect(costs.map((cost) => cost?.usd)).toEqual([2.5, 0.25, undefined])
})

test('a cost counts once, however often and in whatever order it is heard', () => {
  const first = (usd: number) => ({ cost: { tally: 'first', usd, earlierUsd: 10 } })
  const second = { cost: { tally: 'second', usd: 4, earlierUsd: 12 } }
  expect(after([first(1), first(2), second, first(1), first(2), second])).toEqual({ costUsd: 16 })
  expect(after([first(2), second], 'c-parent')).toEqual({ costUsd: 6 })
  const many = Array.from({ length: 50 }, (_, run) => ({ cost: { tally: `run ${run}`, usd: 0.1 } }))
  expect(after(many.flatMap((one) => [one, one]))).toEqual({ costUsd: 5 })
})

test('`show` says what is nearly full, and nothing of a limit that has reset', () => {
  const reset = { name: '5-hour', usedPercent: 99, resetsAt: '2020-01-01T00:00:00.000Z' }
  const usage = { contextTokens: 8400, contextWindow: 10_000, costUsd: 1.2, costIsPartial: true as const }
  expect(usageFields({ ...usage, limits: [reset, { name: 'Weekly', usedPercent: 85 }] })).toEqual({
    Context: '8,400 of 10,000 tokens (84%, nearly full)',
    Cost: '$1.20, and more on a model with no price',
    Plan: 'Weekly limit 85% used',
  })
})
