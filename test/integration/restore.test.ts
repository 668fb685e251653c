import { globSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { write } from '../support/agent-stores.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

const savedScreens = (box: Sandbox) =>
  globSync(join(box.data, 'screens', '*.json')).map((file) => readFileSync(file, 'utf8'))

for (const how of ['restart', 'crash'] as const) {
  test(`after a ${how} a shell is in its last folder, at its size, under its earlier text`, async ({ box }) => {
    const elsewhere = box.folder('home/日本 語')
    const { id } = await box.spawn('shell')
    const client = await box.connect()
    client.sendText(JSON.stringify({ type: 'attach', stream: 1, paneId: id }))
    client.sendText(JSON.stringify({ type: 'fit', stream: 1, cols: 91, rows: 23 }))
    await box.call('send', {
      target: id,
      text: `cd '${elsewhere}'; echo ran >> runs; seq 500; echo earlier $((6 * 7))`,
    })
    await box.waitForText(id, 'earlier 42')
    if (how === 'crash') await expect.poll(() => savedScreens(box).join()).toContain('earlier 42')

    await box[how]()
    expect(await box.screen(id)).toContain('earlier 42')
    expect(await box.show(id)).toMatchObject({ state: 'asleep', cwd: elsewhere })
    await box.call('send', { target: id, text: 'echo now in $PWD at $(stty size)' })
    await box.waitForText(id, `now in ${elsewhere} at 23 91`)
    expect(await box.screen(id, '--lines', '600')).toMatch(/^1\n2\n[^]*^500\nearlier 42\n[^]*New shell[^]*now in/m)
    expect(readFileSync(join(elsewhere, 'runs'), 'utf8')).toBe('ran\n')
  })
}

test("a shell returns with none of a dead full-screen program's modes", async ({ box }) => {
  const { id } = await box.spawn('shell')
  await box.json([
    'send',
    id,
    String.raw`echo plain $((1 + 1)); printf '\033[?1049h\033[?1003;1006h\033[?25lfull %s' screen; sleep 600`,
  ])
  await box.waitForText(id, 'full screen')
  await box.restart()
  await box.call('send', { target: id, text: 'echo back $((2 + 2))' })
  await box.waitForText(id, 'back 4')

  const client = await box.connect()
  const snapshot = new Promise<string>((resolve) =>
    client.on('message', (message) => message.type === 'snapshot' && resolve(message.data)),
  )
  client.sendText(JSON.stringify({ type: 'attach', stream: 1, paneId: id }))
  expect(await snapshot).toContain('plain 2')
  for (const left of ['\x1b[?1049h', '\x1b[?1003h', '\x1b[?1006h', '\x1b[?25l', 'full screen'])
    expect(await snapshot).not.toContain(left)
})

test('a command keeps its output, and a shell whose last folder has gone returns where it was opened', async ({
  box,
}) => {
  const command = await box.spawn('shell', '--', 'sh', '-c', 'echo the result; exit 3')
  const shell = await box.spawn('shell')
  await box.call('send', { target: shell.id, text: `cd ${box.folder('brief')}` })
  await expect.poll(async () => (await box.show(shell.id)).cwd).toBe(join(box.root, 'brief'))
  await box.stop()
  rmSync(join(box.root, 'brief'), { recursive: true })
  box.write('brief', 'now a file')

  expect((await box.startCore()).restore).toEqual({ restored: 2, total: 2, failed: [] })
  expect(await box.show(command.id)).toMatchObject({ state: 'exited', exitCode: 3 })
  expect(await box.screen(command.id)).toBe('the result')
  await box.call('send', { target: shell.id, text: 'echo in $PWD' })
  await box.waitForText(shell.id, `last folder has gone[^]*^in ${box.project}`)
})

test('a damaged saved screen costs only its text', async ({ box }) => {
  const { id } = await box.spawn('shell')
  await box.stop()
  box.write(`data/screens/${id}.json`, '{"cols":1e9,"rows":')
  await box.startCore()
  await box.call('send', { target: id, text: 'echo $((6 * 7))' })
  expect((await box.waitForText(id, '^42')).state).toBe('running')
})

test('when the programs are hung up before the core, every pane returns, once', async ({ box }) => {
  box.write('home/.bash_profile', "PS1='$ '; trap 'exit 0' HUP\n")
  box.write('home/.bashrc', "PS1='$ '; trap 'exit 0' HUP\n")
  const panes = [await box.spawn('shell'), await box.spawn('claude', '--name', 'Agent'), await box.spawn('codex')]
  await box.waitForText(panes[0]!.id, '^\\$')
  const before = await box.list()
  for (const { pid } of panes) process.kill(pid!, 'SIGHUP')
  for (const { id } of panes) await box.waitForState(id, 'exited')
  await box.crash()
  const after = await box.list()
  expect(after.tabs).toEqual(before.tabs)
  expect(after.panes.map(({ state }) => state)).toEqual(['asleep', 'asleep', 'asleep'])
})

test('the report names each pane that cannot return, with nothing started, and a retry mends it', async ({ box }) => {
  const saved = write.claude(box, { said: ['mend the login', 'done'] })
  await box.spawn('claude', '--resume', saved.sessionId, '--name', 'No log')
  await box.spawn('codex', '--name', 'No program')
  await box.spawn('opencode', '--name', 'No folder', '--cwd', box.folder('gone'))
  await box.spawn('opencode', '--name', 'Well')
  await box.stop()
  renameSync(saved.path, join(box.root, 'log'))
  rmSync(join(box.bin, 'codex'))
  rmSync(join(box.root, 'gone'), { recursive: true })

  const { stdout } = await box.run(['serve', '--detach'])
  expect(stdout).toMatch(
    /1 of 4 restored\.\n.*No log: .*no saved conversation.*\n.*No program: .*codex.*\n.*No folder: .*gone/,
  )
  const { panes } = await box.list()
  expect(panes.map(({ state, pid, sessionId }) => [state, pid, sessionId])).toEqual(
    ['failed', 'failed', 'failed', 'asleep'].map((state) => [state, undefined, undefined]),
  )

  renameSync(join(box.root, 'log'), saved.path)
  await box.json(['start', 'No log'])
  await box.waitForText('No log', `--resume ${saved.sessionId}`)
  expect((await box.json(['status'])).restore).toMatchObject({ restored: 2, total: 4 })
})

test('a closed tab returns in its place, with its splits, names and text, even after a crash', async ({ box }) => {
  const saved = write.claude(box, { said: ['mend the login', 'done'] })
  await box.spawn('shell', '--name', 'First')
  const agent = await box.spawn('claude', '--resume', saved.sessionId, '--', '--model', 'opus')
  const fresh = await box.spawn('codex', '--split', agent.id, '--name', 'Never prompted')
  const shell = await box.spawn('shell', '--split', fresh.id, '--down', '--name', 'Server')
  await box.spawn('shell', '--name', 'Last')
  await box.call('send', { target: shell.id, text: 'echo earlier $((6 * 7))' })
  await box.waitForText(shell.id, 'earlier 42')
  const before = await box.list()
  await (await box.connect()).call('close', { target: agent.id, wholeTab: true })
  await box.crash()

  await box.json(['reopen'])
  const after = await box.list()
  expect(after.tabs).toEqual(before.tabs)
  expect(after.panes.map(({ title }) => title)).toEqual(before.panes.map(({ title }) => title))
  await box.waitForText(agent.id, `--resume ${saved.sessionId} --model opus`.replaceAll(' ', '\\s*'))
  await box.waitForText(shell.id, 'earlier 42[^]*New shell')
  expect(await box.refusal(['reopen'])).toMatchObject({ code: 'NOT_FOUND', exit: 1 })
})

test('reopening skips a conversation that is open again, and runs no command twice', async ({ box }) => {
  const saved = write.claude(box, { said: ['mend the login', 'done'] })
  const command = await box.spawn('shell', '--', 'sh', '-c', 'echo ran >> runs; echo done; sleep 600')
  const agent = await box.spawn('claude', '--resume', saved.sessionId)
  await box.waitForText(command.id, 'done')
  for (const { id } of [command, agent]) await box.call('close', { target: id })
  const again = await box.spawn('claude', '--resume', saved.sessionId)

  expect(await box.json(['reopen'])).toMatchObject({ id: command.id, state: 'exited' })
  expect((await box.list()).panes.map(({ id }) => id)).toEqual([command.id, again.id])
  expect(await box.screen(command.id)).toBe('done')
  expect(readFileSync(join(box.project, 'runs'), 'utf8')).toBe('ran\n')
})

test('the text of a shell that its user ended is not kept', async ({ box }) => {
  const { id } = await box.spawn('shell')
  await box.call('send', { target: id, text: 'echo secret' })
  await expect.poll(() => savedScreens(box).join()).toContain('secret')
  await box.call('send', { target: id, text: 'exit' })
  await expect.poll(() => globSync(join(box.data, 'screens', '*'))).toEqual([])
  expect((await box.refusal(['reopen'])).code).toBe('NOT_FOUND')
})

test('a shell returns as the shell that it was', async ({ box }) => {
  const { id } = await box.json(['spawn', 'shell'], { SHELL: box.script('other-shell', 'echo other $$; cat') })
  await box.waitForText(id, 'other')
  await box.restart()
  await box.waitForText(id, 'New shell.*\\nother \\d+')
  expect((await box.show(id)).state).toBe('running')
})
