import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { expect } from 'vitest'
import { readAddress } from '../../src-client/address.ts'
import { HomeLock } from '../../src-main/store/lock.ts'
import { CLI, isRunning } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

test('serve, status and stop', async ({ stopped: box }) => {
  expect(await box.refusal(['list'])).toMatchObject({
    code: 'NOT_RUNNING',
    exit: 1,
    message: expect.stringContaining('serve'),
  })
  const status = await box.serve()
  expect(status).toEqual({
    pid: expect.any(Number),
    version: expect.any(String),
    home: box.data,
    url: expect.stringMatching(/^http:\/\/127\.0\.0\.1:/),
    host: { pid: expect.any(Number), version: expect.any(String) },
  })
  expect(await box.json(['status'])).toEqual(status)

  const pane = await box.spawn('shell', '--', 'sh', '-c', 'trap "" HUP; echo deaf; sleep 600')
  await box.waitForText(pane.id, 'deaf')
  await box.json(['stop'])
  expect([status.pid, status.host!.pid, pane.pid!].filter(isRunning)).toEqual([])
  expect((await box.refusal(['status'])).code).toBe('NOT_RUNNING')
})

test('a data folder has one core, however many start at once', async ({ stopped: box }) => {
  const started = await Promise.all([1, 2, 3, 4].map(() => box.serve()))
  expect(new Set(started.map(({ pid }) => pid)).size).toBe(1)
  expect(await box.refusal(['serve'])).toMatchObject({ code: 'ALREADY_RUNNING', exit: 1 })
})

test('a core whose socket, address or lock is deleted stays the one core, and can be stopped', async ({ box }) => {
  const { pid } = await box.json(['status'])
  for (const file of ['core.lock', 'run/address.json', 'run', 'run/core.sock']) {
    box.removeAtOnce(join(box.data, file))
    await expect.poll(() => existsSync(join(box.data, file))).toBe(true)
    await expect.poll(() => readAddress(box.data)?.pid).toBe(pid)
    expect(() => new HomeLock(join(box.data, 'core.lock'))).toThrow('Another Callsign core')
  }
  const pane = await box.spawn('shell', '--', 'sh', '-c', 'callsign rename . Reached')
  expect(await box.waitForState(pane.id, 'exited')).toMatchObject({ title: 'Reached' })
  rmSync(join(box.data, 'run/core.sock'))
  await box.json(['stop'])
  expect(isRunning(pid)).toBe(false)
})

test('a core that cannot put its socket back is named by its process', async ({ box }) => {
  const { pid } = await box.json(['status'])
  process.kill(pid, 'SIGSTOP')
  rmSync(join(box.data, 'run/core.sock'))
  const { message } = await box.refusal(['stop']).finally(() => process.kill(pid, 'SIGCONT'))
  expect(message).toContain(`kill ${pid}`)
  expect((await box.serve()).pid).toBe(pid)
})

test('with the data folder deleted a change is refused, and what was saved before outlasts a restart', async ({
  stopped: box,
}) => {
  const { pid } = await box.serve()
  const pane = await box.spawn('shell', '--name', 'Before')
  const client = await box.connect()
  // A client that the core has yet to accept goes with the socket that it came by.
  await client.call('status', {})
  box.removeAtOnce(box.data)
  await expect(client.call('rename', { target: pane.id, name: 'During' })).rejects.toMatchObject({
    failure: { code: 'STORE_FAILED', message: expect.stringContaining('callsign.db has been deleted') },
  })
  await expect.poll(() => readAddress(box.data)?.pid).toBe(pid)
  expect(await box.show(pane.id)).toMatchObject({ title: 'Before', state: 'running' })
  expect((await box.restart()).recovery).toContain('was missing')
  expect((await box.show(pane.id)).title).toBe('Before')
})

test('junk in the lock file stops no start, and a lock that cannot be had is named', async ({ stopped: box }) => {
  const lock = box.folder('data/core.lock')
  expect((await box.refusal(['serve', '--detach'])).message).toContain(lock)
  rmSync(lock, { recursive: true })
  box.write('data/core.lock', 'junk '.repeat(1000))
  await box.serve()
  expect(() => new HomeLock(lock)).toThrow('Another Callsign core')
})

test('serve in the foreground prints its address, and an interrupt ends it with the panes kept', async ({
  stopped: box,
}) => {
  const serve = spawn(process.execPath, [CLI, 'serve'], { env: box.env })
  expect(String(await once(serve.stdout, 'data'))).toContain((await box.json(['status'])).url)
  const pane = await box.spawn('shell')
  serve.kill('SIGINT')
  expect(await once(serve, 'exit')).toEqual([0, null])
  await box.serve()
  expect((await box.show(pane.id)).state).toBe('asleep')
})

test('a busy port and an unusable data folder are named', async ({ stopped: box }) => {
  const other = createServer().listen(0, '127.0.0.1')
  await once(other, 'listening')
  const port = String((other.address() as AddressInfo).port)
  expect(await box.refusal(['serve', '--detach', '--port', port])).toMatchObject({
    code: 'PORT_UNAVAILABLE',
    message: expect.stringContaining(port),
  })
  other.close()
  const file = box.write('a-file', '')
  expect(await box.refusal(['serve', '--detach'], { CALLSIGN_HOME: file })).toMatchObject({
    code: 'STORE_FAILED',
    message: expect.stringContaining(file),
  })
})

test('a data folder too deep for a socket, with a space and a quote in it, works', async ({ stopped: box }) => {
  box.env['CALLSIGN_HOME'] = join(box.root, "it's a folder", 'x'.repeat(120))
  await box.serve()
  const pane = await box.spawn('shell', '--', 'sh', '-c', 'callsign rename . Reached')
  expect(await box.waitForState(pane.id, 'exited')).toMatchObject({ title: 'Reached', exitCode: 0 })
})

for (const how of ['restart', 'crash'] as const) {
  test(`tabs, splits, names and the page's address are the same after a ${how}`, async ({ box }) => {
    const agent = await box.spawn('claude', '--name', 'Login', '--', '--model', 'opus', 'the first prompt')
    const shell = await box.spawn('shell', '--split', agent.id, '--down', '--name', 'Server')
    const command = await box.spawn('shell', '--', 'sh', '-c', 'echo ran >> runs; echo done; sleep 600')
    await box.waitForText(command.id, 'done')
    await box.json(['rename', command.tabId, 'Jobs'])
    const [before, { url }] = [await box.list(), await box.json(['status'])]

    expect((await box[how]()).url).toBe(url)
    const after = await box.list()
    expect(after.tabs).toEqual(before.tabs)
    expect(after.panes.map(({ name, title }) => [name, title])).toEqual(
      before.panes.map(({ name, title }) => [name, title]),
    )
    expect(after.panes.map(({ state }) => state)).toEqual(['asleep', 'asleep', 'exited'])

    await box.json(['send', shell.id, 'echo awake in $PWD'])
    await box.waitForText(shell.id, `awake in ${box.project}`)
    await box.waitForText(agent.id, 'started with: .* --model opus$')
    expect((await box.refusal(['send', command.id, 'hello'])).code).toBe('EXITED')
    expect(readFileSync(join(box.project, 'runs'), 'utf8')).toBe('ran\n')
  })
}

test('a pane whose folder has gone stays, says why, and can be tried again', async ({ box }) => {
  const folder = box.folder('gone')
  const pane = await box.spawn('codex', '--cwd', folder, '--name', 'Kept')
  await box.restart()
  rmSync(folder, { recursive: true })
  expect((await box.refusal(['start', pane.id])).message).toContain(`${folder} does not exist`)
  expect(await box.show('Kept')).toMatchObject({ state: 'failed', error: expect.stringContaining(folder) })
  box.folder('gone')
  expect(await box.json(['start', 'Kept'])).toMatchObject({ state: 'starting', pid: expect.any(Number) })
})

test('a request for a title does not outlive a killed core', async ({ box }) => {
  box.script('claude', `case "$*" in *haiku*) echo $$ > asking; exec sleep 600;; esac; printf '\\033[?2004hready'; cat`)
  await box.spawn('claude', '--prompt', 'mend the login')
  const asking = () => Number(readFileSync(join(box.project, 'asking'), 'utf8'))
  await expect.poll(asking).toBeGreaterThan(0)
  const pid = asking()
  await box.crash()
  await expect.poll(() => isRunning(pid)).toBe(false)
})
