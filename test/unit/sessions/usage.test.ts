import { appendFileSync, existsSync, utimesSync } from 'node:fs'
import { expect, test } from 'vitest'
import records from '../../fixtures/usage-records.json' with { type: 'json' }
import { linesOf, write } from '../../support/agent-stores.ts'
import { stateUsage } from '../../support/claude-usage.ts'
import { pass } from './clock.ts'
import { ScriptedCore } from './scripted-core.ts'

async function claudeAtWork() {
  const core = await ScriptedCore.start()
  const agent = await core.agent('claude')
  await core.send(agent.id, 'mend it')
  return { core, agent, sessionId: agent.conversation!.sessionId }
}

test('each conversation keeps its own figures through a switch', async () => {
  const { core, agent, sessionId } = await claudeAtWork()
  const first = agent.conversation
  stateUsage(core.box, agent.secret, { [sessionId]: { tokens: 900, usd: 2 } })
  await agent.become('done')
  await agent.turnTo(write.claude(core.box, { said: ['other', 'reply'] }))
  expect(agent.pane.usage).toBeUndefined()
  await agent.turnTo(first)
  expect(agent.pane.usage).toMatchObject({ contextTokens: 900, costUsd: 2 })
})

test('a turn that a crash of the core falls into is counted once', async () => {
  const { core, agent, sessionId } = await claudeAtWork()
  stateUsage(core.box, agent.secret, { [sessionId]: { tokens: 900, usd: 2 } })
  await agent.become('blocked')
  await core.crash()
  stateUsage(core.box, agent.secret, { [sessionId]: { tokens: 950, usd: 3 } })
  await core.start()
  await pass(1000)
  expect(agent.pane.usage).toMatchObject({ contextTokens: 950, costUsd: 3 })
})

test('what an agent stated after Quit is kept, though the machine has since been shut down', async () => {
  const { core, agent, sessionId } = await claudeAtWork()
  await core.quit()
  const file = stateUsage(core.box, agent.secret, { [sessionId]: { tokens: 900, usd: 2 } })
  utimesSync(file, new Date(), new Date())
  core.loseHost()
  await core.start()
  expect(agent.pane).toMatchObject({ state: 'asleep', usage: { contextTokens: 900, costUsd: 2 } })
  expect(existsSync(file)).toBe(false)
})

test('where its mod says nothing that can be read, Claude Code has the figures of its transcript', async () => {
  const { core, agent, sessionId } = await claudeAtWork()
  stateUsage(core.box, agent.secret, { [sessionId]: { tokens: 'many' as never } })
  appendFileSync(agent.conversation!.path, linesOf([records.claude.reply]))
  await agent.become('done')
  expect(agent.pane.usage).toEqual({ model: 'claude-sonnet-5-6', contextTokens: 10_500 })
})
