import { expect } from 'vitest'
import { CodexTitles } from '../../src-main/agents/codex/title-log.ts'
import { attribute } from '../../src-main/conversations/authorship.ts'
import { nameInCodex, write } from '../support/agent-stores.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

const PROMPT = 'mend the login redirect'
const at = Date.now()

/** Each title comes so many milliseconds after the prompt. Callsign wrote "Ours". */
async function authorsOf(box: Sandbox, ...titles: [string, number][]) {
  const { sessionId } = write.codex(box, { said: [PROMPT], at })
  for (const [text, delay] of titles) nameInCodex(box, sessionId, text, at + delay)
  const log = await new CodexTitles(box.env, new Map()).read(sessionId, 0)
  return attribute(log!, [{ text: 'Ours', at, by: 'callsign' }]).map(({ by }) => by)
}

test("a title of Codex's own that crosses with our write is not a person's", async ({ stopped: box }) => {
  expect(await authorsOf(box, ['Ours', 250], [PROMPT, 270])).toEqual(['nobody', 'agent'])
  expect(await authorsOf(box, ['Ours', 9000], ['Slow title', 9020], ['Typed', 9500])).toEqual([
    'nobody',
    'agent',
    'person',
  ])
})

test("a title that comes well after our write, or after Codex's own, is a person's", async ({ stopped: box }) => {
  expect(await authorsOf(box, ['Ours', 250], ['Typed', 3000])).toEqual(['nobody', 'person'])
  expect(await authorsOf(box, [PROMPT, 250], ['Typed', 270])).toEqual(['nobody', 'person'])
  expect(await authorsOf(box, ['Automatic', 250], ['Typed', 270])).toEqual(['agent', 'person'])
})

test('a title is expected of a conversation that is saved a moment before its prompt', async ({ stopped: box }) => {
  const { sessionId } = write.codex(box, { said: [], at })
  const read = () => new CodexTitles(box.env, new Map()).read(sessionId, 0)
  expect((await read())?.askedAt).toBe(at)
  nameInCodex(box, sessionId, 'Typed before any prompt', at + 1)
  expect(await read()).not.toHaveProperty('askedAt')
})
