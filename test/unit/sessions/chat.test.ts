import { expect, test, vi } from 'vitest'
import { pass } from './clock.ts'
import { codexChat } from './scripted-chat.ts'
import { ScriptedCore } from './scripted-core.ts'

test('a chat whose agent dies at its last question has failed to start', async () => {
  const { core, id, program } = await codexChat(['account/read'])
  program.exit(1)
  await pass(10_000)
  expect(core.pane(id)).toMatchObject({ state: 'failed', error: expect.stringContaining('did not start as a chat') })
})

test('a message that a finished turn has not taken can be sent again, and holds up no other', async () => {
  const { core, id, prompts, turn, outbox } = await codexChat()
  await turn('turn/started', 'inProgress')
  await core.send(id, 'Passed over')
  await turn('turn/completed', 'completed')
  expect(outbox()).toMatchObject([{ text: 'Passed over', unsent: expect.any(String) }])
  await core.send(id, 'Next')
  expect(prompts).toEqual(['Passed over', 'Next'])
})

test('/clear does not cut off the message just before it', async () => {
  const { core, id, program, outbox } = await codexChat()
  for (const text of ['Hello', '/clear']) await core.call('chatSend', { target: id, text })
  await pass(1000)
  expect(program.isRunning).toBe(true)
  expect(outbox()?.at(-1)).toMatchObject({ text: '/clear', unsent: expect.stringContaining('Interrupt that first') })
})

test('after a crash in /clear, the next message does not go to the conversation that was being left', async () => {
  const { core, id, program, prompts, outbox } = await codexChat()
  vi.spyOn(core.host, 'end').mockReturnValueOnce(new Promise((resolve) => setTimeout(resolve, 3000)))
  for (const text of ['/clear', 'Hello']) await core.call('chatSend', { target: id, text })
  await pass(1000)
  await core.crash()
  await core.start()
  await pass(1000)
  expect([program.isRunning, prompts]).toEqual([false, []])
  expect(outbox()?.at(-1)).toMatchObject({ text: 'Hello', unsent: expect.any(String) })
})

test("a terminal's permission mode is saved with the switch, before its process has gone", async () => {
  const core = await ScriptedCore.start()
  const { id: paneId, program } = await core.agent('claude', { args: ['--dangerously-skip-permissions'] })
  core.box.write('home/.claude.json', { projects: { [core.box.project]: { hasTrustDialogAccepted: true } } })
  program.print('\x1b[2J\x1b[H────\r\n❯\r\n────\r\n  ⏸ plan mode on')
  await pass(100)
  const end = vi.spyOn(core.host, 'end').mockReturnValueOnce(new Promise((resolve) => setTimeout(resolve, 3000)))
  const attempt = core.begin('mode', { target: paneId, mode: 'chat' })
  await pass(1000)
  expect(attempt).toEqual({ outcome: 'waiting' })
  expect(end).toHaveBeenCalled()
  await core.crash()
  await core.start()
  await core.call('start', { target: paneId })
  expect(core.host.programs.at(-1)?.command.args).toContain('--permission-mode=plan')
})
