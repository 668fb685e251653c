import { expect } from '@playwright/test'
import { keyboardOf } from '../support/window-parts.ts'
import { agentIn, setState, test, windowOf } from './fixtures.ts'

test('a notification comes under its name for a pane out of sight, and its click goes there', async ({
  box,
  electron,
}) => {
  const { page } = await windowOf(electron)
  const notifications = () => electron.call('notifications')
  await agentIn(box, 'In sight', 'idle')
  await expect(keyboardOf(page, 'In sight')).toBeFocused()
  await setState(box, 'In sight', 'blocked')
  await agentIn(box, 'Hidden', 'working')
  await setState(box, 'Hidden', 'idle')
  await expect
    .poll(notifications)
    .toEqual({ badge: 2, shown: [{ title: 'Hidden', body: 'Codex has finished.', silent: true }] })

  await electron.call('clickNotification', 'Hidden')
  await expect(keyboardOf(page, 'Hidden')).toBeFocused()
  await expect.poll(notifications).toEqual({ badge: 1, shown: [] })
})

test('with no window open a click opens one on that pane, and the setting turns them off', async ({
  box,
  electron,
}) => {
  await (await windowOf(electron)).page.close()
  await box.spawn('shell', '--name', 'First')
  await agentIn(box, 'Asks', 'blocked')
  await expect
    .poll(() => electron.call('notifications'))
    .toMatchObject({ shown: [{ body: 'Codex needs your answer.' }] })
  await electron.call('clickNotification', 'Asks')
  await expect(keyboardOf((await windowOf(electron, 1)).page, 'Asks')).toBeFocused()

  await (await box.connect()).call('settings', { key: ['notifications', 'enabled'], value: false })
  await agentIn(box, 'Quiet', 'blocked')
  await expect.poll(() => electron.call('notifications')).toMatchObject({ badge: 2, shown: [{ title: 'Asks' }] })
})

test("the menu shows the user's own keys", async ({ box, electron }) => {
  await windowOf(electron)
  box.write('data/settings.json', { keys: { rename: ['f6'] } })
  await expect
    .poll(async () => (await electron.call('menu')).find(({ label }) => label === 'Rename')?.accelerator)
    .toBe('F6')
})
