import { expect, test, vi } from 'vitest'
import { finish, pass } from './clock.ts'
import { ScriptedCore } from './scripted-core.ts'
import { ScriptedSession } from './scripted-session.ts'

/* What holds for a session of any kind. Here the core opens scripted ones in place of terminals. */

vi.mock('../../../src-main/sessions/terminal/terminal-session.ts', async () => {
  const { ScriptedSession: Scripted } = await import('./scripted-session.ts')
  return {
    TerminalSession: function ({ records }: any, pane: any, neighbours: any) {
      return new Scripted(pane, records, neighbours)
    },
  }
})

async function open(core: ScriptedCore) {
  const { id } = await core.call('spawn', { kind: 'claude', cwd: core.box.project })
  await pass(100)
  return core.sessions.get(id) as ScriptedSession
}

test('`send`, `capture` and `close` work on a session that has no terminal', async () => {
  const core = await ScriptedCore.start()
  const session = await open(core)
  const target = session.paneId
  expect(session).toBeInstanceOf(ScriptedSession)
  expect(await core.call('send', { target, text: 'Hello' })).toMatchObject({ state: 'working' })
  expect(await core.call('capture', { target })).toEqual({ text: '> Hello\n' })
  await core.call('close', { target })
  expect([session.isRunning, await core.host.list()]).toEqual([false, []])
})

test('`wait` on several panes gives the one that has waited longest, or else the first to get there', async () => {
  const core = await ScriptedCore.start()
  const [first, second] = [await open(core), await open(core)]
  const wait = () => core.call('wait', { target: [first.paneId, second.paneId], state: ['blocked'] })
  setTimeout(() => second.become('blocked'), 1000)
  expect((await wait()).id).toBe(second.paneId)
  await pass(1000)
  first.become('blocked')
  expect((await wait()).id).toBe(second.paneId)
})

test('`wait` for text sees what comes later, and gives up when the program has ended without it', async () => {
  const core = await ScriptedCore.start()
  const session = await open(core)
  const waits = ['^12 passed', 'deployed'].map((text) => core.begin('wait', { target: session.paneId, text }))
  await pass(1000)
  session.show('12 passed\n')
  await pass(100)
  expect(waits.map(({ outcome }) => outcome)).toEqual(['done', 'waiting'])
  session.exited(1, 'It exited')
  await pass(100)
  expect(waits[1]).toEqual({ outcome: 'EXITED', message: expect.stringContaining('with code 1') })
})

test('a tab that is reopened at once does not start until its last agent has gone', async () => {
  const core = await ScriptedCore.start()
  const { paneId } = Object.assign(await open(core), { endsAfterMs: 3000 })
  core.begin('close', { target: paneId })
  await pass(100)
  core.begin('reopen', {})
  await pass(2000)
  expect(core.pane(paneId).state).toBe('starting')
  await pass(1000)
  expect(core.pane(paneId).state).toBe('idle')
})

test('the core does not stop before a pane that is closing has ended', async () => {
  const core = await ScriptedCore.start()
  const session = Object.assign(await open(core), { endsAfterMs: 3000 })
  core.begin('close', { target: session.paneId })
  await pass(100)
  await finish(core.sessions.stop('endPanes'))
  expect(session.isRunning).toBe(false)
})

test('a pane that a person quits is closed for good', async () => {
  const core = await ScriptedCore.start()
  const session = await open(core)
  session.emit('quit')
  await pass(100)
  expect(() => core.pane(session.paneId)).toThrow('has been closed')
  await expect(core.call('reopen', {})).rejects.toThrow('no closed tab')
})
