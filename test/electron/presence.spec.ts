import { expect } from '@playwright/test'
import { inbox } from '../support/inbox-parts.ts'
import { agentIn } from '../support/reporting-agent.ts'
import { test } from './fixtures.ts'

test.skip(process.platform === 'darwin', 'macOS has the Dock in place of a tray.')

test('the tray brings a window back on the inbox, opens another, and quits', async ({ desktop }) => {
  await desktop.closeWindow(await desktop.window())
  await desktop.chooseInTray('Open Inbox')
  const back = await desktop.window(2)
  await expect(inbox(back)).toContainText('No agent is open')
  await back.keyboard.press('Escape')
  const isMinimized = () => desktop.inWindow(back, (window) => window.isMinimized())
  await desktop.inWindow(back, (window) => window.minimize())
  await expect.poll(isMinimized).toBe(true)
  await desktop.chooseInTray('Show Callsign')
  await expect.poll(isMinimized).toBe(false)

  await desktop.chooseInTray('New Window')
  const front = await desktop.window(3)
  const [behind, before] = await Promise.all(
    [back, front].map((page) => desktop.inWindow(page, (window) => window.getBounds())),
  )
  expect(before!.x).toBeGreaterThan(behind!.x)
  await desktop.chooseInTray('Quit')
  expect(await desktop.exited).toEqual([0, null])
})

test('the tray follows a core that it joined, through a restart of that core', async ({ box, launch }) => {
  await box.serve()
  await agentIn(box, 'One', 'working')
  const desktop = await launch()
  await desktop.closeWindow(await desktop.window())
  await expect.poll(() => desktop.summary()).toBe('1 agent working')
  await box.json(['stop'])
  await expect.poll(() => desktop.summary()).toBe('The core is not running')
  await box.serve()
  // Its turn was cut off.
  await expect.poll(() => desktop.summary()).toBe('1 agent needs you')
})
