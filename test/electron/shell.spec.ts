import { expect } from '@playwright/test'
import Database from 'better-sqlite3'
import { join } from 'node:path'
import { CHANNELS } from '../../src-shared/ipc-channels.ts'
import { MAX_MESSAGE_BYTES } from '../../src-shared/limits.ts'
import { isRunning, ROOT } from '../support/sandbox.ts'
import { editor, keyboardOf, pane, typeLine } from '../support/window-parts.ts'
import { test, windowOf } from './fixtures.ts'
import { ElectronStandIn } from './stand-in/chromium-side.ts'

/* The built main and preload bundles against the stand-in, which lets a test act as Chromium or the system. */

const APP = 'app://callsign/'

test("the stand-in agrees with Electron's own types", async ({ box }) => {
  const check = await box.exec(join(ROOT, 'node_modules/.bin/tsc'), ['-p', join(import.meta.dirname, 'stand-in')])
  expect(check).toMatchObject({ code: 0, stdout: '' })
})

test('the core runs in the main process, and the page is sandboxed behind named functions', async ({
  box,
  electron,
}) => {
  const { page, preferences } = await windowOf(electron)
  expect((await box.json(['status'])).pid).toBe(electron.process.pid)
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false })
  expect(await page.evaluate(() => Object.keys((window as any).callsign))).toEqual([
    'connect',
    'send',
    'onCommand',
    'openWindow',
    'loadView',
    'saveView',
    'pathOf',
  ])
})

test('the scheme serves the window alone, under a policy that stops an injected script', async ({ electron }) => {
  const { page } = await windowOf(electron)
  for (const url of [`${APP}../node/cli.js`, `${APP}assets/..%2f..%2fnode%2fcli.js`, 'app://other/']) {
    expect((await electron.call('fetch', url)).status).toBe(404)
  }
  await expect(page.addScriptTag({ content: 'window.injected = true' })).rejects.toThrow('Content Security Policy')
})

test("IPC is taken from the app's main frame alone, and validated", async ({ box, electron }) => {
  const { id, page } = await windowOf(electron)
  const spawn = (name: string) =>
    JSON.stringify({ type: 'request', id: 0, op: 'spawn', input: { kind: 'shell', name } })
  const strangers = [
    null,
    { url: APP, isMain: false },
    { url: 'https://example.com/', isMain: true },
    { url: 'app://other/', isMain: true },
  ]
  for (const frame of strangers) await electron.call('ipc', id, frame, CHANNELS.message, [spawn('Stranger')])
  for (const frame of strangers) expect(await electron.call('invoke', id, frame, CHANNELS.loadView, [])).toBeUndefined()

  const send = (payload: unknown) => electron.call('ipc', id, { url: APP, isMain: true }, CHANNELS.message, [payload])
  const refusals = [
    [{ not: 'text' }, 'one line of JSON'],
    ['{"type":"attach"}', 'Malformed'],
    ['x'.repeat(MAX_MESSAGE_BYTES + 1), '8 MiB'],
  ] as const
  for (const [payload, reason] of refusals) {
    await send(payload)
    await expect(page.getByRole('alert').last()).toContainText(reason)
  }
  await send(spawn('Ours'))
  expect((await box.list()).panes.map(({ title }) => title)).toEqual(['Ours'])
})

test('the window goes nowhere else, only web links leave it, and it may only write the clipboard', async ({
  electron,
}) => {
  const { id } = await windowOf(electron)
  expect(await electron.call('mayNavigate', id, 'https://example.com/')).toBe(false)
  for (const url of ['file:///etc/passwd', 'javascript:1', 'https://example.com/docs', APP]) {
    expect(await electron.call('mayOpenWindow', id, url)).toBe(false)
  }
  expect(electron.openedExternally).toEqual(['https://example.com/docs'])
  expect(await electron.call('isPermitted', id, 'clipboard-sanitized-write', APP)).toEqual([true, true])
  expect(await electron.call('isPermitted', id, 'clipboard-sanitized-write', 'https://example.com/')).toEqual([
    false,
    false,
  ])
  expect(await electron.call('isPermitted', id, 'clipboard-read', APP)).toEqual([false, false])
})

test("the menu runs the window's commands, and takes no key from the terminal", async ({ box, electron }) => {
  test.skip(process.platform === 'darwin', 'There every menu key has Cmd in it, which a terminal never gets.')
  const { page } = await windowOf(electron)
  const registered = (await electron.call('menu')).filter(
    (item) => item.role ?? (item.accelerator && item.registerAccelerator !== false),
  )
  expect(registered).toEqual([{ role: 'quit', accelerator: 'Ctrl+Shift+Q' }])

  await box.spawn('shell', '--name', 'One')
  await expect(pane(page, 'One')).toBeVisible()
  await electron.call('clickMenu', 'Rename')
  await expect(editor(page)).toHaveValue('One')
})

test('closing the window leaves the panes running, and a second launch brings it back', async ({
  box,
  context,
  electron,
}) => {
  const first = await windowOf(electron)
  const { pid } = await box.spawn('shell', '--name', 'Job', '--', 'sh', '-c', 'echo still here; cat')
  await first.page.close()

  const again = new ElectronStandIn(box, context)
  expect(await again.exited).toEqual([0, null])
  expect(again.windows).toEqual([])
  await expect(pane((await windowOf(electron, 1)).page, 'Job')).toContainText('still here')
  expect(isRunning(pid!)).toBe(true)
})

test('`callsign stop` quits the app and ends its panes, which the next core still has', async ({ box, electron }) => {
  await windowOf(electron)
  const { pid } = await box.spawn('shell', '--name', 'Kept')
  await box.json(['stop'])
  expect(await electron.exited).toEqual([0, null])
  expect(isRunning(pid!)).toBe(false)
  await box.serve()
  expect((await box.show('Kept')).state).toBe('asleep')
})

test('the app joins a core that is already running, and Quit leaves it alone', async ({ box, context }) => {
  const status = await box.serve()
  await box.spawn('shell', '--name', 'Remote')
  const electron = new ElectronStandIn(box, context)
  const { page } = await windowOf(electron)
  await expect(keyboardOf(page, 'Remote')).toBeFocused()
  await typeLine(page, 'echo $((6 * 7))')
  await expect(pane(page, 'Remote')).toContainText('42')
  await electron.quit()
  expect(await box.json(['status'])).toEqual(status)
  expect((await box.show('Remote')).state).toBe('running')
})

test('when the core that it joined has stopped, opening the app again starts its own', async ({ box, context }) => {
  await box.serve()
  const electron = new ElectronStandIn(box, context)
  const { page } = await windowOf(electron)
  await box.json(['stop'])
  await expect(page.getByRole('alert')).toContainText('not answering')
  await new ElectronStandIn(box, context).exited
  await expect(page.getByText('not answering')).toBeHidden()
  expect((await box.json(['status'])).pid).toBe(electron.process.pid)
  await electron.quit()
})

test('a data folder that cannot be opened is reported, and no window opens', async ({ box, context }) => {
  const fromTheFuture = new Database(join(box.folder('data'), 'callsign.db'))
  fromTheFuture.pragma('user_version = 999')
  fromTheFuture.close()
  const electron = new ElectronStandIn(box, context)
  expect(await electron.exited).toEqual([1, null])
  await expect.poll(() => electron.stderr).toContain('Callsign could not start Cannot open')
  expect(electron.windows).toEqual([])
})
