import { expect } from '@playwright/test'
import Database from 'better-sqlite3'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { desktopEnvironment, launchToEnd, noted } from '../support/desktop-app.ts'
import { isRunning } from '../support/sandbox.ts'
import { pane } from '../support/window-parts.ts'
import { test } from './fixtures.ts'

test('closing the window leaves the panes running, and a second launch brings it back', async ({
  box,
  ownDisplay,
  desktop,
}) => {
  const page = await desktop.window()
  const { pid } = await box.spawn('shell', '--name', 'Job', '--', 'sh', '-c', 'echo still here; cat')
  await desktop.closeWindow(page)
  expect(await launchToEnd(box, ownDisplay)).toBe(0)
  await expect(pane(await desktop.window(2), 'Job')).toContainText('still here')
  expect(isRunning(pid!)).toBe(true)
})

test('a page that is killed loads again, and its panes never notice', async ({ box, desktop }) => {
  const page = await desktop.window()
  const { pid } = await box.spawn('shell', '--name', 'Job', '--', 'sh', '-c', 'echo still here; cat')
  await expect(pane(page, 'Job')).toContainText('still here')
  const renderer = await desktop.inWindow(page, ({ webContents }) => webContents.getOSProcessId())
  const crashed = page.waitForEvent('crash')
  process.kill(renderer, 'SIGKILL')
  await crashed

  // Playwright has no more use of a page that has crashed.
  const text = () =>
    desktop.electron.evaluate(({ webContents }) => {
      const [contents] = webContents.getAllWebContents()
      return contents!.isCrashed() ? '' : contents!.executeJavaScript('document.body.innerText')
    })
  await expect.poll(text).toMatch(/still\shere/)
  expect(await box.show('Job')).toMatchObject({ pid, state: 'running' })
})

test('`callsign stop` quits the app and ends its panes, which the next core still has', async ({ box, desktop }) => {
  await desktop.window()
  const { pid } = await box.spawn('shell', '--name', 'Kept')
  await box.json(['stop'])
  expect(await desktop.exited).toEqual([0, null])
  expect(isRunning(pid!)).toBe(false)
  await box.serve()
  expect((await box.show('Kept')).state).toBe('asleep')
})

for (const own of [{}, { GDK_BACKEND: 'wayland,x11', NO_AT_BRIDGE: '0' }]) {
  test(`a pane's variables are the same as with no Electron, where the user sets ${JSON.stringify(own)}`, async ({
    box,
    display,
    launch,
  }) => {
    const variablesOf = async (name: string) => {
      await box.spawn('shell', '--name', name, '--', 'sh', '-c', `env | sort > ${name}`)
      await box.waitForState(name, 'exited')
      return readFileSync(join(box.project, name), 'utf8').replace(/^CALLSIGN_PANE=.*\n/m, '')
    }
    await box.serve({ ...desktopEnvironment(box, display), ...own })
    const expected = await variablesOf('Plain')
    await box.json(['stop'])
    await (await launch({ env: own })).window()
    expect(await variablesOf('Desktop')).toBe(expected)
  })
}

test('a data folder that cannot be opened is reported', async ({ box, ownDisplay }) => {
  const fromTheFuture = new Database(join(box.folder('data'), 'callsign.db'))
  fromTheFuture.pragma('user_version = 999')
  fromTheFuture.close()
  expect(await launchToEnd(box, ownDisplay)).toBe(1)
  expect(noted(box, 'asked')[0]).toContain('Callsign could not start: Cannot open')
})

test('a window that closes before it has loaded is no fault', async ({ box, desktop }) => {
  await desktop.closeWindow(await desktop.window())
  await desktop.electron.evaluate(({ app }) => {
    app.once('browser-window-created', (_event, window) => setImmediate(() => window.close()))
    setImmediate(() => app.emit('activate'))
    return new Promise((resolve) => app.once('window-all-closed', () => resolve(undefined)))
  })
  await desktop.quit()
  expect(box.log()).toBe('')
})
