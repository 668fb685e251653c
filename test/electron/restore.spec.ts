import { expect } from '@playwright/test'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Sandbox } from '../support/sandbox.ts'
import { press } from '../support/window-fixtures.ts'
import { keyboardOf, pane, row, tab } from '../support/window-parts.ts'
import { test, windowOf } from './fixtures.ts'
import type { ElectronStandIn } from './stand-in/chromium-side.ts'

const FILE = 'data/electron/windows.json'
const LAPTOP = { x: 0, y: 25, width: 1440, height: 875 }
const MONITOR = { x: 1440, y: 0, width: 2560, height: 1440 }
const ON_LAPTOP = { x: 40, y: 60, width: 900, height: 700 }
const ON_MONITOR = { x: 1600, y: 100, width: 2000, height: 800 }
const displays = [LAPTOP, MONITOR]

const saved = (box: Sandbox) =>
  existsSync(join(box.root, FILE)) ? JSON.parse(readFileSync(join(box.root, FILE), 'utf8')).windows : []

async function openAnother(electron: ElectronStandIn, index: number) {
  await electron.call('clickPresence', 'New Window')
  return windowOf(electron, index)
}

const ENDINGS: Record<string, (electron: ElectronStandIn) => Promise<unknown>> = {
  Quit: (electron) => {
    void electron.call('quit')
    return electron.exited
  },
  SIGKILL: (electron) => electron.kill(),
  'the SIGTERM of a reboot': (electron) => electron.quit(),
}

for (const [ending, end] of Object.entries(ENDINGS)) {
  test(`after ${ending}, each window returns with its place, tab, focus and sidebar`, async ({ box, launch }) => {
    const before = launch({ displays })
    const first = await windowOf(before)
    await box.spawn('shell', '--name', 'Left')
    const right = await box.spawn('shell', '--name', 'Right', '--split', 'Left')
    await box.spawn('shell', '--name', 'Logs')
    await box.spawn('shell', '--name', 'Hidden')
    const second = await openAnother(before, 1)

    await row(first.page, 'Right').click()
    for (const name of ['Right', 'Left', 'Logs']) await row(second.page, name).click()
    await press(second.page, 'toggleSidebar')
    await before.call('arrange', first.id, { bounds: ON_LAPTOP, maximized: true })
    await before.call('arrange', second.id, { bounds: ON_MONITOR, fullScreen: true })
    await before.call('focusWindow', first.id)
    await expect
      .poll(() => saved(box))
      .toMatchObject([{ view: { sidebarHidden: true } }, { view: { activeTabId: right.tabId } }])
    // The core's own choice for a new window, which a restored one must not show even for a moment.
    const client = await box.connect()
    await client.call('focus', { target: 'Hidden' })
    await end(before)

    const after = launch({ displays })
    const [back, front] = [await windowOf(after, 0), await windowOf(after, 1)]
    expect(await after.call('frames')).toMatchObject([
      { bounds: ON_MONITOR, maximized: false, fullScreen: true },
      { bounds: ON_LAPTOP, maximized: true, fullScreen: false },
    ])
    await expect(keyboardOf(front.page, 'Right')).toBeFocused()
    await expect(front.page.getByRole('navigation')).toBeVisible()
    await expect(keyboardOf(back.page, 'Logs')).toBeFocused()
    await expect(back.page.getByRole('navigation')).toBeHidden()
    await tab(back.page, 'Left').click()
    await expect(pane(back.page, 'Left')).toHaveAttribute('data-focused', 'true')
    await box.waitForState('Logs', 'running')
    expect((await box.show('Hidden')).state).toBe('asleep')
  })
}

test('a closed window stays closed, but the last one comes back where it was', async ({ box, launch }) => {
  const before = launch({ displays })
  const first = await windowOf(before)
  for (const name of ['One', 'Two']) await box.spawn('shell', '--name', name)
  const second = await openAnother(before, 1)
  await before.call('arrange', second.id, { bounds: ON_MONITOR })
  await tab(second.page, 'Two').click()
  await tab(first.page, 'Two').click()
  await tab(first.page, 'One').click()
  for (const { id } of [first, second]) await before.call('closeWindow', id)

  await before.call('clickPresence')
  const again = await windowOf(before, 2)
  await expect(pane(again.page, 'Two')).toBeVisible()
  expect(await before.call('frames')).toMatchObject([{ bounds: ON_MONITOR }])
  await before.call('closeWindow', again.id)
  await before.kill()

  const after = launch({ displays })
  await expect(pane((await windowOf(after)).page, 'Two')).toBeVisible()
  expect(await after.call('frames')).toMatchObject([{ bounds: ON_MONITOR }])
})

test('a window whose display has gone moves onto one that is there, and shrinks to fit', async ({ launch }) => {
  const before = launch({ displays })
  await before.call('arrange', (await windowOf(before)).id, { bounds: ON_MONITOR })
  await before.quit()
  const after = launch({ displays: [LAPTOP] })
  await windowOf(after)
  expect(await after.call('frames')).toMatchObject([{ bounds: { x: 0, y: 100, width: 1440, height: 800 } }])
})

for (const [state, change] of Object.entries({ minimised: { minimized: true }, 'full-screen': { fullScreen: true } })) {
  test(`a maximised window that was then made ${state} is still maximised when it returns`, async ({ launch }) => {
    const before = launch()
    const { id } = await windowOf(before)
    await before.call('arrange', id, { maximized: true })
    await before.call('arrange', id, change)
    await before.quit()
    const after = launch()
    await windowOf(after)
    expect(await after.call('frames')).toMatchObject([{ maximized: true, minimized: false }])
  })
}

test('a damaged file of windows costs only the parts that are damaged', async ({ box, launch }) => {
  box.write(FILE, '{"windows": [{"bou')
  const before = launch()
  await windowOf(before)
  await box.spawn('shell', '--name', 'One')
  await before.quit()
  expect(saved(box)).toHaveLength(1)

  const view = { activeTabId: 'gone', focusedPaneIds: 7 }
  box.write(FILE, { windows: [null, { bounds: { ...ON_LAPTOP, width: -1 } }, { bounds: ON_LAPTOP, view }] })
  const after = launch()
  await expect(keyboardOf((await windowOf(after)).page, 'One')).toBeFocused()
  expect(await after.call('frames')).toMatchObject([{ bounds: ON_LAPTOP }])
})

test('a file of windows that cannot be written is logged once, and breaks nothing', async ({ box, launch }) => {
  // A folder in its place stops root too.
  box.folder(FILE)
  const electron = launch()
  const { page } = await windowOf(electron)
  await box.spawn('shell', '--name', 'One')
  await press(page, 'toggleSidebar')
  await page.reload()
  await expect(keyboardOf(page, 'One')).toBeFocused()
  await expect(page.getByRole('navigation')).toBeHidden()
  await electron.quit()
  expect(await electron.exited).toEqual([0, null])
  expect(box.log().trim().split('\n')).toEqual([expect.stringContaining('saving the windows')])
  box.write('data/core.log', '')
})
