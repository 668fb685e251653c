import { expect, onTestFinished, test, vi } from 'vitest'
import { finish, pass } from './clock.ts'
import { ScriptedCore } from './scripted-core.ts'

test('a first prompt is kept if the host dies before it has started the agent', async () => {
  const core = await ScriptedCore.start()
  vi.spyOn(core.host, 'spawn').mockReturnValueOnce(new Promise(() => undefined))
  core.begin('spawn', { kind: 'codex', cwd: core.box.project, prompt: 'mend it' })
  await pass(100)
  await core.killHost()
  expect((await core.call('list', {})).panes).toMatchObject([{ unsent: { text: 'mend it' } }])
})

test('a host that leaves a question open is said to be silent, and one that has none is not', async () => {
  const core = await ScriptedCore.start()
  const { id } = await core.spawn('shell')
  await pass(60_000)
  expect(core.hostNews).toEqual([])
  const answer = Promise.withResolvers<{ text: string; bracketedPaste: boolean }>()
  vi.spyOn(core.host, 'capture').mockReturnValueOnce(answer.promise)
  const capture = core.begin('capture', { target: id })
  await pass(60_000)
  expect([core.hostNews, capture.outcome, core.pane(id).state]).toEqual([['silent'], 'waiting', 'running'])
  answer.resolve({ text: '', bracketedPaste: false })
  await pass(100)
  expect([core.hostNews, capture.outcome]).toEqual([['silent', 'answering'], 'done'])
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

test('a host that dies as the core stops takes no saved screen with it', async () => {
  const core = await ScriptedCore.start()
  const { id, program } = await core.spawn('shell')
  program.print('earlier output')
  await pass(1000)
  program.print('.')
  await pass(100)
  vi.spyOn(core.host, 'lastLines').mockReturnValue(new Promise(() => undefined))
  const stopped = core.sessions.stop('endPanes')
  await core.killHost()
  await finish(stopped)
  await core.quit()
  await core.start()
  expect(await core.call('capture', { target: id })).toMatchObject({ text: 'earlier output' })
})

test('a typed agent that outlives the host is ended before its conversation is resumed', async () => {
  const core = await ScriptedCore.start()
  const { agent, job } = await core.typedAgent('claude')
  await agent.takeTurn('mend it')
  let isKilled = false
  const kill = vi.spyOn(process, 'kill').mockImplementation((pid, signal) => {
    if (isKilled || pid !== -job.pid) throw Object.assign(new Error('No such process'), { code: 'ESRCH' })
    isKilled = signal === 'SIGKILL'
    return true
  })
  onTestFinished(() => kill.mockRestore())
  await core.killHost()
  const wasKilled: boolean[] = []
  core.host.onSpawn = () => wasKilled.push(isKilled)
  await core.call('start', { target: agent.id })
  expect(wasKilled).toEqual([true])
})
