import { expect, test } from 'vitest'
import type { AgentKind } from '../../../src-shared/kinds.ts'
import { inOpenCode, write } from '../../support/agent-stores.ts'
import { pass } from './clock.ts'
import { ScriptedCore } from './scripted-core.ts'

/** Codex's app server, as far as a rename goes. */
const APP_SERVER = String.raw`
read -r line; echo '{"id":1}'; read -r line; read -r line
echo "$line" | sed 's/.*"threadId":\("[^"]*"\),"name":\("[^"]*"\).*/{"id":\1,"thread_name":\2,"updated_at":"2100-01-01T00:00:00Z"}/' >> ~/.codex/session_index.jsonl
echo '{"id":2}'`

async function resumed(kind: AgentKind) {
  const core = await ScriptedCore.start()
  core.box.script('codex', APP_SERVER)
  const saved = write[kind](core.box, {
    said: ['Fix the invoices', 'Done.'],
    at: Date.now() - 60_000,
    title: 'Invoices',
  })
  const agent = await (await core.launch(kind, { resume: saved.sessionId })).start(saved)
  const rename = async (name: string) => {
    await core.call('rename', { target: agent.id, name })
    await pass(3000)
  }
  return { core, agent, saved, rename }
}

test('Claude Code is given a new name at its next prompt, once, and the pane says so until then', async () => {
  const { agent, rename } = await resumed('claude')
  await rename('Billing')
  expect(agent.pane.name).toMatchObject({ sync: 'synced', syncReason: expect.stringContaining('its next prompt') })
  await agent.takeTurn('One more thing')
  await agent.takeTurn('And another')
  expect([agent.titlesGiven, agent.pane.name!.syncReason]).toEqual([['Billing'], undefined])
})

test('an idle Codex is given a new name by its own command, once', async () => {
  const { agent, rename } = await resumed('codex')
  await rename('Billing')
  await agent.takeTurn('One more thing')
  await pass(3000)
  expect(agent.submitted).toEqual(['/rename Billing', 'One more thing'])
  expect(agent.pane.name).toMatchObject({ text: 'Billing', sync: 'synced' })
  expect(agent.pane.name!.syncReason).toBeUndefined()
})

test("Codex's command waits for the end of its turn, and is never typed into a person's draft", async () => {
  const { core, agent, rename } = await resumed('codex')
  await agent.become('working')
  await rename('Billing')
  core.press(agent.id, 'half a thou')
  await agent.become('done')
  await pass(5000)
  expect([agent.submitted, agent.input]).toEqual([[], 'half a thou'])
  expect(agent.pane.name!.syncReason).toContain('an empty input box')
  core.press(agent.id, '\x03')
  await pass(800)
  expect(agent.submitted).toEqual([])
  await pass(1000)
  expect(agent.submitted).toEqual(['/rename Billing'])
})

test('a name that would open a menu in Codex is not typed', async () => {
  const { agent, rename } = await resumed('codex')
  await rename('Ask @billing')
  expect([agent.program.keys, agent.pane.name!.syncReason]).toEqual(['', expect.stringContaining('its next start')])
})

test("OpenCode's plugin is given a new name, which counts once it can be read back", async () => {
  const { core, agent, saved, rename } = await resumed('opencode')
  const given = core.request('nextRename', { launch: agent.secret })
  await rename('Billing')
  const { sessionId, title } = await given
  expect([sessionId, title, agent.pane.name!.sync]).toEqual([saved.sessionId, 'Billing', 'pending'])
  inOpenCode(saved.path, (db) => db.prepare('UPDATE session SET title = ?').run(title))
  core.begin('nextRename', { launch: agent.secret })
  await pass(100)
  expect(agent.pane.name).toMatchObject({ text: 'Billing', sync: 'synced' })
})
