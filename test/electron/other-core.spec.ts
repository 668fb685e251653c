import { expect } from '@playwright/test'
import { launchToEnd, noted } from '../support/desktop-app.ts'
import { NEWER_VERSION, OTHER_VERSION, serveOtherVersion, VERSION } from '../support/other-version.ts'
import { agentIn } from '../support/reporting-agent.ts'
import { isRunning } from '../support/sandbox.ts'
import { press } from '../support/window-fixtures.ts'
import { keyboardOf, pane, typeLine } from '../support/window-parts.ts'
import { expectCoreOf, test } from './fixtures.ts'

test('the app joins a core that is already running, and Quit asks nothing and leaves it alone', async ({
  box,
  launch,
}) => {
  const status = await box.serve()
  await box.spawn('shell', '--name', 'Remote')
  const { pid } = await agentIn(box, 'Migrate', 'working')
  const desktop = await launch()
  const page = await desktop.window()
  await expect(keyboardOf(page, 'Remote')).toBeFocused()
  await typeLine(page, 'echo $((6 * 7))')
  await expect(pane(page, 'Remote')).toContainText('42')
  await desktop.quit()
  expect(noted(box, 'asked')).toEqual([])
  expect(await box.json(['status'])).toEqual(status)
  expect(await box.show('Migrate')).toMatchObject({ pid, state: 'working' })
})

test('when the core that it joined has stopped, opening the app again starts its own', async ({
  box,
  ownDisplay,
  launch,
}) => {
  await box.serve()
  const desktop = await launch()
  const page = await desktop.window()
  await box.json(['stop'])
  await expect(page.getByRole('alert')).toContainText('not answering')
  await launchToEnd(box, ownDisplay)
  await expect(page.getByText('not answering')).toBeHidden()
  expect((await box.json(['status'])).pid).toBe(desktop.pid)
})

test('a newer core is explained once, is not offered for replacement, and outlives the app', async ({
  box,
  launch,
}) => {
  const status = await serveOtherVersion(box, { version: NEWER_VERSION })
  const { pid } = await agentIn(box, 'Migrate', 'working')
  const desktop = await launch()
  const page = await desktop.window()
  await expect(pane(page, 'Migrate')).toBeVisible()
  expect(await desktop.question()).toMatchObject({
    message: `This app is Callsign ${VERSION}, and the running core is ${NEWER_VERSION}.`,
    buttons: ['Carry On', 'Open in Browser'],
  })
  await desktop.answer('Open in Browser')
  await expect.poll(() => noted(box, 'opened')).toEqual([status.url])

  await press(page, 'newWindow')
  await desktop.window(2)
  await desktop.quit()
  expect(noted(box, 'asked')).toHaveLength(1)
  expect(await box.json(['status'])).toEqual(status)
  expect(await box.show('Migrate')).toMatchObject({ pid, state: 'working' })
})

test('an older core hands its agents over to the app on one click', async ({ box, launch }) => {
  const older = await serveOtherVersion(box)
  const { pid } = await agentIn(box, 'Migrate', 'working')
  const desktop = await launch()
  const page = await desktop.window()
  expect((await desktop.question()).detail).toContain('Your agents keep running.')
  await desktop.answer('Replace Core')
  expect(await expectCoreOf(box, VERSION)).toMatchObject({ pid: desktop.pid, host: older.host })
  expect(await box.show('Migrate')).toMatchObject({ pid, state: 'working' })
  await box.call('rename', { target: 'Migrate', name: 'Adopted' })
  await expect(pane(page, 'Adopted')).toBeVisible()
})

test('an older core with no host is replaced once its busy panes have been named', async ({ box, launch }) => {
  await serveOtherVersion(box, { isHostless: true })
  const { pid } = await agentIn(box, 'Migrate', 'working')
  const desktop = await launch()
  const page = await desktop.window()
  expect((await desktop.question()).detail).toContain('It would cut off:\n\n• Migrate (working)')
  await desktop.answer('Replace Core')
  expect((await expectCoreOf(box, VERSION)).pid).toBe(desktop.pid)
  expect(isRunning(pid!)).toBe(false)
  await expect(page.getByText('1 turn was cut off.')).toBeVisible()
})

test('a core of another version that starts behind a closed window is explained when one opens', async ({
  box,
  launch,
}) => {
  test.skip(process.platform === 'darwin', 'It reads the tray to know that the app has found the core.')
  await box.serve()
  const desktop = await launch()
  await desktop.closeWindow(await desktop.window())
  await box.json(['stop'])
  await serveOtherVersion(box)
  await agentIn(box, 'Migrate', 'working')
  await expect.poll(() => desktop.summary()).toBe('1 agent working')
  expect(noted(box, 'asked')).toEqual([])
  await desktop.activate()
  expect((await desktop.question()).message).toContain(OTHER_VERSION)
  await desktop.window(2)
  await desktop.answer('Carry On')
  await desktop.quit()
  expect(noted(box, 'opened')).toEqual([])
})
