import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { AGENT_KINDS } from '../../../src-shared/kinds.ts'
import { finish, pass } from './clock.ts'
import { ScriptedCore } from './scripted-core.ts'

describe.each(['quit', 'crash'] as const)('after a %s', (leave) => {
  test.each(AGENT_KINDS)('%s is as it was, in the same process and in mid-turn', async (kind) => {
    const core = await ScriptedCore.start()
    const agent = await core.agent(kind, { name: 'Billing' })
    await core.send(agent.id, 'mend it')
    const { name: _, ...before } = agent.pane
    expect(before).toMatchObject({ state: 'working', sessionId: agent.conversation!.sessionId })
    await core[leave]()
    await core.start()
    expect(agent.pane).toMatchObject({ ...before, name: { text: 'Billing' } })
    await agent.become('done')
    expect(agent.pane).toMatchObject({ state: 'idle', unseen: true, lastTurn: { outcome: 'done' } })
    expect(core.host.programs).toHaveLength(1)
  })

  test('a finished turn is unread only if it was', async () => {
    const core = await ScriptedCore.start()
    const [seen, unseen] = [await core.agent('claude'), await core.agent('codex')]
    for (const agent of [seen, unseen]) await agent.takeTurn('mend it')
    core.sessions.get(seen.id).markSeen()
    await core[leave]()
    await core.start()
    expect([seen.pane.unseen, unseen.pane.unseen]).toEqual([undefined, true])
  })

  test("a person's draft is still not joined", async () => {
    const core = await ScriptedCore.start()
    const agent = await core.agent('claude')
    core.press(agent.id, 'half a thought')
    await pass(100)
    await core[leave]()
    await core.start()
    expect(await core.send(agent.id, 'go')).toMatchObject({ outcome: 'DRAFT' })
  })

  test('a first prompt that had not been typed is, once', async () => {
    const core = await ScriptedCore.start()
    const agent = await core.launch('codex', { prompt: 'mend it' })
    await core[leave]()
    await core.start()
    expect(agent.pane).toMatchObject({ state: 'starting', unsent: undefined })
    await agent.start()
    expect([agent.submitted, agent.pane.state]).toEqual([['mend it'], 'working'])
  })

  test('a first prompt that had been typed is not typed again, and counts once it is taken', async () => {
    const core = await ScriptedCore.start()
    const agent = await core.launch('codex', { prompt: 'mend it' })
    const read = agent.stall()
    await agent.start()
    await core[leave]()
    await core.start()
    expect(agent.pane.unsent).toMatchObject({ text: 'mend it' })
    read()
    await pass(2000)
    expect([agent.submitted, agent.pane.state, agent.pane.unsent]).toEqual([['mend it'], 'working', undefined])
  })

  test('an agent that was typed into a shell keeps the pane, and gives it back', async () => {
    const core = await ScriptedCore.start()
    const { agent, job, shell } = await core.typedAgent('claude')
    await agent.takeTurn('mend it')
    await core[leave]()
    await core.start()
    expect(agent.pane).toMatchObject({ kind: 'claude', state: 'idle', sessionId: agent.conversation!.sessionId })
    job.place = 'gone'
    shell.print('$ ')
    await pass(1500)
    expect(agent.pane).toMatchObject({ kind: 'shell', state: 'running' })
  })
})

describe.each(AGENT_KINDS)('while no core runs, %s', (kind) => {
  async function inMidTurn() {
    const core = await ScriptedCore.start()
    const agent = await core.agent(kind, { name: 'Billing' })
    await core.send(agent.id, 'mend it')
    await core.crash()
    return { core, agent }
  }

  test.each([
    ['done', { state: 'idle', unseen: true, lastTurn: { outcome: 'done' } }],
    ['error', { state: 'idle', unseen: true, lastTurn: { outcome: 'failed', error: 'Overloaded' } }],
    ['blocked', { state: 'blocked' }],
  ] as const)('says %s, which the next core knows at once', async (state, expected) => {
    const { core, agent } = await inMidTurn()
    await agent.become(state, 'Overloaded')
    await core.start()
    expect(agent.pane).toMatchObject(expected)
    expect(readdirSync(core.box.folder('data/run/reports'))).toEqual([])
  })

  test('takes its first turn and then begins another conversation, and the name stays with the first', async () => {
    const core = await ScriptedCore.start()
    const agent = await core.agent(kind, { name: 'Billing' })
    await core.quit()
    const turn = async (prompt: string) => {
      agent.program.receive(`${prompt}\r`)
      await pass(100)
      await agent.become('done')
      return agent.conversation!.sessionId
    }
    const first = await turn('mend it')
    await agent.turnTo()
    const second = await turn('something else')
    await core.start()
    expect(agent.pane).toMatchObject({ sessionId: second, title: 'something else', unseen: true })
    expect(await core.call('show', { target: first })).toMatchObject({ name: { text: 'Billing' } })
  })
})

test("a turn's end is not lost among a spinner's titles", async () => {
  const core = await ScriptedCore.start()
  const agent = await core.agent('claude')
  await core.send(agent.id, 'mend it')
  await core.quit()
  agent.say('done')
  for (let frame = 0; frame < 1000; frame++) agent.program.print(`\x1b]0;${frame}\x07`)
  await pass(100)
  await core.start()
  expect(agent.pane).toMatchObject({ state: 'idle', unseen: true })
})

test('a turn whose end was heard, and not yet acted on, keeps its outcome', async () => {
  const core = await ScriptedCore.start()
  const agent = await core.agent('codex')
  await core.send(agent.id, 'mend it')
  // With no message, the core first looks for one in the agent's store, for over a second.
  agent.say('error')
  await pass(100)
  expect(agent.pane.state).toBe('working')
  await core.crash()
  await core.start()
  expect(agent.pane).toMatchObject({ state: 'idle', lastTurn: { outcome: 'failed' } })
})

test('programs that exit while no core runs leave their code and their last words', async () => {
  const core = await ScriptedCore.start()
  const { id, program } = await core.spawn('shell', { args: ['sh', 'build.sh'] })
  const agent = await core.agent('claude')
  await core.send(agent.id, 'mend it')
  await core.quit()
  program.print('built')
  for (const one of [program, agent.program]) one.exit(3)
  await pass(100)
  await core.start()
  expect(core.pane(id)).toMatchObject({ state: 'exited', exitCode: 3 })
  expect(await core.call('capture', { target: id })).toMatchObject({ text: 'built' })
  expect(agent.pane).toMatchObject({ state: 'exited', exitCode: 3, lastTurn: { outcome: 'failed' } })
  await core.crash()
  await core.start()
  expect(agent.pane).toMatchObject({ state: 'exited', exitCode: 3 })
})

test('a typed agent that ends while no core runs leaves the pane to its shell', async () => {
  const core = await ScriptedCore.start()
  const { agent, job } = await core.typedAgent('codex')
  await core.quit()
  job.place = 'gone'
  await core.start()
  expect(agent.pane).toMatchObject({ kind: 'shell', state: 'running' })
})

test('a suspended agent is followed again after `fg`', async () => {
  const core = await ScriptedCore.start()
  const { agent, job, shell } = await core.typedAgent('claude')
  await agent.takeTurn('mend it')
  const move = async (place: 'front' | 'behind') => {
    job.place = place
    shell.print('.')
    await pass(1500)
  }
  await move('behind')
  await core.crash()
  await core.start()
  expect(agent.pane.kind).toBe('shell')
  await move('front')
  expect(agent.pane).toMatchObject({ state: 'idle', sessionId: agent.conversation!.sessionId })
})

test('a conversation that runs on is not started a second time', async () => {
  const core = await ScriptedCore.start()
  const agent = await core.agent('claude')
  await agent.takeTurn('mend it')
  await core.crash()
  await core.start()
  await core.call('start', { target: agent.id })
  const again = core.call('spawn', { resume: agent.conversation!.sessionId })
  await expect(again).rejects.toMatchObject({ failure: { code: 'ALREADY_OPEN' } })
  expect(core.host.programs).toHaveLength(1)
})

test('a running agent whose pane the database has lost gets a new tab, and its conversation', async () => {
  const core = await ScriptedCore.start()
  const agent = await core.agent('claude')
  await agent.takeTurn('mend it')
  await core.quit()
  for (const lost of ['callsign.db', 'backups']) rmSync(join(core.box.data, lost), { recursive: true, force: true })
  await core.start()
  expect(agent.pane).toMatchObject({ state: 'idle', pid: agent.pid, sessionId: agent.conversation!.sessionId })
})

test('a pane whose core died as it closed it is ended by the next', async () => {
  const core = await ScriptedCore.start()
  const { id, program } = await core.spawn('shell')
  vi.spyOn(core.host, 'end').mockReturnValueOnce(new Promise(() => undefined))
  core.begin('close', { target: id })
  await pass(100)
  await core.crash()
  await core.start()
  expect([program.isRunning, await finish(core.host.list())]).toEqual([false, []])
})

test('the panes of a later release are refused, and left running', async () => {
  const core = await ScriptedCore.start()
  const { program } = await core.spawn('shell')
  await core.quit()
  const [held] = await core.host.list()
  await core.host.keep(held!.id, { format: 2, version: '9.0.0' })
  await expect(core.start()).rejects.toThrow('started by Callsign 9.0.0')
  expect(program.isRunning).toBe(true)
})

test('when the host dies, turns are cut off, waiters are told, and every cut-off turn can be continued', async () => {
  const core = await ScriptedCore.start()
  const [working, resting] = [await core.agent('claude'), await core.agent('codex')]
  const { id: shell, program } = await core.spawn('shell')
  program.print('earlier output')
  await resting.takeTurn('look')
  await core.send(working.id, 'mend it')
  const waiter = core.begin('wait', { target: working.id, state: ['idle'] })
  await core.killHost()
  expect(waiter.outcome).toBe('EXITED')
  expect(working.pane).toMatchObject({ state: 'asleep', unseen: true, lastTurn: { outcome: 'interrupted' } })
  expect(resting.pane).toMatchObject({ state: 'asleep', lastTurn: { outcome: 'done' } })
  expect(await core.call('capture', { target: shell })).toMatchObject({ text: 'earlier output' })

  const continuing = core.request('continueAll', {})
  await pass(500)
  const resumed = await core.agentLastLaunched('claude', working.id).start(working.conversation)
  expect(await finish(continuing)).toMatchObject({ continued: [{ id: working.id, state: 'working' }], failed: [] })
  expect([resumed.submitted.length, core.host.programs.length]).toEqual([1, 1])
})

test('an agent that is asked to carry on again while it starts is prompted once', async () => {
  const core = await ScriptedCore.start()
  const agent = await core.agent('claude')
  await core.send(agent.id, 'mend it')
  await core.killHost()
  const [first, second] = [core.request('continueAll', {}), core.request('continueAll', {})]
  const third = core.begin('retry', { target: agent.id })
  await pass(500)
  const resumed = await core.agentLastLaunched('claude', agent.id).start(agent.conversation)
  expect(await finish(first)).toMatchObject({ continued: [{ id: agent.id }] })
  expect(await finish(second)).toMatchObject({ failed: [{ error: expect.stringContaining('already') }] })
  await pass(2000)
  expect([third.outcome, resumed.submitted.length]).toEqual(['INVALID_INPUT', 1])
})
