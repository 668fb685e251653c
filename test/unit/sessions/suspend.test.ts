import { expect, test, vi } from 'vitest'
import { pass } from './clock.ts'
import { ScriptedCore } from './scripted-core.ts'

const CTRL_Z = '\x1a'
const [PASTE_ON, PASTE_OFF] = ['\x1b[?2004h', '\x1b[?2004l']

/** An agent that does only what the test has it do about the Ctrl+Z which it has just been sent. */
async function afterCtrlZ(before: string = '') {
  const core = await ScriptedCore.start()
  const agent = await core.agent('codex')
  const { onKeys } = agent.program
  agent.program.onKeys = (keys) => keys === CTRL_Z || onKeys?.(keys)
  agent.program.print(before)
  const continued = vi.spyOn(core.host, 'continue')
  await core.call('send', { target: agent.id, text: CTRL_Z, raw: true })
  return { core, agent, continued }
}

test.for([
  ['has another use for Ctrl+Z', ''],
  ['has no bracketed paste', PASTE_OFF],
])('a prompt is held only briefly for an agent that %s', async ([, before]) => {
  const { core, agent } = await afterCtrlZ(before)
  expect((await core.send(agent.id, 'Hello', 5000)).outcome).toBe('done')
})

test('a prompt is held while an agent is away, and only briefly once it is back with the same screen', async () => {
  const { core, agent } = await afterCtrlZ()
  agent.program.print(PASTE_OFF)
  const sent = await core.send(agent.id, 'Hello', 6000)
  expect(agent.program.keys).toBe(CTRL_Z)
  agent.program.print(PASTE_ON)
  await pass(5000)
  expect(sent.outcome).toBe('done')
})

test('an agent that stops without leaving the terminal is continued', async () => {
  const { continued } = await afterCtrlZ()
  await pass(1500)
  expect(continued).toHaveBeenCalled()
})

test('an agent that is back, and stalls with its screen half drawn, is not taken to hold a draft', async () => {
  const core = await ScriptedCore.start()
  const agent = await core.agent('codex')
  const read = agent.stall()
  core.press(agent.id, '\x1a')
  await pass(50)
  agent.program.print('\x1b[?2004l\x1b[2J')
  const sent = await core.send(agent.id, 'Hello', 5000)
  agent.program.print('\x1b[?2004h\x1b[HOpenAI Codex')
  await pass(2000)
  expect(sent.outcome).toBe('waiting')
  read()
  agent.input = ''
  agent.draw()
  await pass(3000)
  expect([sent.outcome, agent.submitted]).toEqual(['done', ['Hello']])
})
