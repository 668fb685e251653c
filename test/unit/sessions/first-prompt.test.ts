import { expect, test } from 'vitest'
import { pass } from './clock.ts'
import { ScriptedCore } from './scripted-core.ts'

const prompt = 'Fix the invoices'

test('a first prompt is typed and never passed as an argument, and the pane is not idle before its turn', async () => {
  const core = await ScriptedCore.start()
  const agent = await core.launch('claude', { prompt })
  const idle = core.begin('wait', { target: agent.id, state: ['idle'] })
  await agent.start()
  expect([idle.outcome, agent.submitted]).toEqual(['waiting', [prompt]])
  expect(agent.program.command.args.join()).not.toContain(prompt)
  await agent.become('done')
  expect([idle.outcome, agent.pane.unsent]).toEqual(['done', undefined])
})

test('a first prompt outlasts a start-up dialog, and goes in before text that was sent later', async () => {
  const core = await ScriptedCore.start()
  const agent = await core.launch('codex', { prompt })
  await agent.become('blocked')
  await pass(60_000)
  expect(agent.program.keys).toBe('')
  agent.footer = 'esc to go back'
  await agent.start()
  core.begin('send', { target: agent.id, text: 'And the tests' })
  agent.footer = ''
  agent.draw()
  await pass(2000)
  expect(agent.submitted).toEqual([prompt, 'And the tests'])
})

test('a first prompt whose agent exits stays with the pane, and a retry sends it', async () => {
  const core = await ScriptedCore.start()
  const { id, program } = await core.spawn('codex', { prompt })
  program.exit(0)
  await pass(100)
  expect(core.pane(id).unsent).toEqual({ text: prompt, reason: 'The program exited with code 0.' })
  await core.call('retry', { target: id })
  const agent = await core.agentLastLaunched('codex', id).start()
  expect([agent.submitted, agent.pane.unsent]).toEqual([[prompt], undefined])
})

async function stalledOnItsPrompt() {
  const core = await ScriptedCore.start()
  const agent = await core.launch('codex', { prompt })
  const wake = agent.stall()
  await agent.start()
  await pass(25_000)
  expect(agent.pane).toMatchObject({ state: 'idle', unsent: { reason: 'It was typed, but the agent began no turn.' } })
  return { core, agent, wake }
}

test('a first prompt that a stalled agent takes late is no longer unsent, and was typed once', async () => {
  const { agent, wake } = await stalledOnItsPrompt()
  wake()
  await pass(100)
  expect([agent.submitted, agent.pane.unsent, agent.pane.error]).toEqual([[prompt], undefined, undefined])
})

test('an unsent prompt makes its pane busy until it is discarded', async () => {
  const { core, agent } = await stalledOnItsPrompt()
  expect((await core.call('busyPanes', {})).busy).toMatchObject([{ doing: 'has an unsent prompt' }])
  await core.call('retry', { target: agent.id, discard: true })
  expect((await core.call('busyPanes', {})).busy).toEqual([])
})
