import { expect, type Page } from '@playwright/test'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { DesktopApp } from '../support/desktop-app.ts'
import { SCREEN, WORK_AREA } from '../support/display.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { press } from '../support/window-fixtures.ts'
import { groupRow, keyboardOf, pane, row, tab } from '../support/window-parts.ts'
import { test } from './fixtures.ts'

const FILE = 'data/electron/windows.json'
const HERE = { x: 40, y: 60, width: 900, height: 600 }
const THERE = { x: 100, y: 100, width: 800, height: 500 }
const MAXIMISED = 'maximized_vert,maximized_horz'

const saved = (box: Sandbox) =>
  existsSync(join(box.root, FILE)) ? JSON.parse(readFileSync(join(box.root, FILE), 'utf8')).windows : []

const place = (desktop: DesktopApp, page: Page, bounds: typeof HERE) =>
  desktop.inWindow(page, (window, to) => window.setBounds(to), bounds)

const expectAt = (desktop: DesktopApp, page: Page, bounds: typeof HERE) =>
  expect.poll(() => desktop.inWindow(page, (window) => window.getBounds())).toEqual(bounds)

async function openAnother(desktop: DesktopApp, page: Page) {
  await press(page, 'newWindow')
  return desktop.window(2)
}

const ENDINGS: Record<string, (desktop: DesktopApp) => Promise<unknown>> = {
  Quit: (desktop) => desktop.quit(),
  SIGKILL: (desktop) => desktop.signal('SIGKILL'),
  'the SIGTERM of a reboot': (desktop) => desktop.signal('SIGTERM'),
}

for (const [ending, end] of Object.entries(ENDINGS)) {
  test(`after ${ending}, each window returns with its place, tab, focus and sidebar`, async ({ box, launch }) => {
    box.write('data/settings.json', { panes: { outliveApp: false } })
    const before = await launch()
    const first = await before.window()
    await box.spawn('shell', '--name', 'Left')
    const right = await box.spawn('shell', '--name', 'Right', '--split', 'Left')
    await box.spawn('shell', '--name', 'Logs')
    await box.spawn('shell', '--name', 'Hidden')
    const second = await openAnother(before, first)

    await row(first, 'Right').click()
    for (const name of ['Right', 'Left', 'Logs']) await row(second, name).click()
    await press(second, 'toggleSidebar')
    await groupRow(first, 'shop').click()
    await place(before, first, HERE)
    await place(before, second, THERE)
    await before.inWindow(first, (window) => window.focus())
    await expect
      .poll(() => saved(box))
      .toMatchObject([
        { bounds: THERE, view: { sidebarHidden: true } },
        { bounds: HERE, view: { activeTabId: right.tabId, foldedRows: [expect.any(String)] } },
      ])
    // The core's own choice for a new window, which a restored one must not show even for a moment.
    const client = await box.connect()
    await client.call('focus', { target: 'Hidden' })
    await end(before)

    const after = await launch()
    const [back, front] = [await after.window(1), await after.window(2)]
    await expectAt(after, back, THERE)
    await expectAt(after, front, HERE)
    await expect(keyboardOf(front, 'Right')).toBeFocused()
    await expect(groupRow(front, 'shop')).toHaveAttribute('aria-expanded', 'false')
    await expect(keyboardOf(back, 'Logs')).toBeFocused()
    await expect(back.getByRole('navigation')).toBeHidden()
    await tab(back, 'Left').click()
    await expect(pane(back, 'Left')).toHaveAttribute('data-focused', 'true')
    await box.waitForState('Logs', 'running')
    expect((await box.show('Hidden')).state).toBe('asleep')
  })
}

test('a closed window stays closed, but the last one comes back where it was', async ({ box, launch }) => {
  const before = await launch()
  const first = await before.window()
  for (const name of ['One', 'Two']) await box.spawn('shell', '--name', name)
  const second = await openAnother(before, first)
  await place(before, second, THERE)
  await tab(second, 'Two').click()
  await tab(first, 'Two').click()
  await tab(first, 'One').click()
  for (const page of [first, second]) await before.closeWindow(page)

  await before.activate()
  const again = await before.window(3)
  await expect(pane(again, 'Two')).toBeVisible()
  await expectAt(before, again, THERE)
  await before.closeWindow(again)
  await before.signal('SIGKILL')

  const after = await launch()
  await expect(pane(await after.window(), 'Two')).toBeVisible()
  await expectAt(after, await after.window(), THERE)
  expect(after.electron.windows()).toHaveLength(1)
})

test.describe('under a window manager', () => {
  const CASES = {
    maximised: [[MAXIMISED, WORK_AREA, { maximized: true, fullScreen: false }]],
    'full-screen': [['fullscreen', SCREEN, { maximized: false, fullScreen: true }]],
    'maximised and then full-screen': [
      [MAXIMISED, WORK_AREA, { maximized: true, fullScreen: false }],
      ['fullscreen', SCREEN, { maximized: true, fullScreen: true }],
    ],
  } as const

  for (const [name, steps] of Object.entries(CASES)) {
    test(`a window that it made ${name} returns so, and goes back to its normal size`, async ({
      box,
      display,
      launch,
    }) => {
      const change = async (desktop: DesktopApp, how: string) =>
        display.run('wmctrl', '-ir', await desktop.systemIdOf(await desktop.window()), '-b', how)
      box.write(FILE, { windows: [{ bounds: HERE }] })
      const before = await launch()
      for (const [state, , flags] of steps) {
        await change(before, `add,${state}`)
        await expect.poll(() => saved(box)).toMatchObject([{ bounds: HERE, ...flags }])
      }
      await before.quit()

      const after = await launch()
      const page = await after.window()
      for (const [state, bounds] of steps.toReversed()) {
        await expectAt(after, page, bounds)
        await change(after, `remove,${state}`)
      }
      await expectAt(after, page, HERE)
      await expect.poll(() => saved(box)).toMatchObject([{ bounds: HERE, maximized: false, fullScreen: false }])
    })
  }

  test('the key for full screen works whoever began or ended it', async ({ box, display, launch }) => {
    box.write(FILE, { windows: [{ bounds: HERE }] })
    const desktop = await launch()
    const page = await desktop.window()
    const byKey = () => press(page, 'fullScreen')
    const byManager = async () =>
      display.run('wmctrl', '-ir', await desktop.systemIdOf(page), '-b', 'toggle,fullscreen')
    for (const [begin, end] of [
      [byKey, byManager],
      [byKey, byKey],
      [byManager, byKey],
    ] as const) {
      await begin()
      await expect.poll(() => saved(box)).toMatchObject([{ fullScreen: true }])
      await end()
      await expect.poll(() => saved(box)).toMatchObject([{ bounds: HERE, fullScreen: false }])
    }
  })

  test('a maximised window that was then minimised returns maximised', async ({ box, display, launch }) => {
    box.write(FILE, { windows: [{ bounds: HERE, maximized: true }] })
    const before = await launch()
    const page = await before.window()
    await expectAt(before, page, WORK_AREA)
    await display.run('xdotool', 'windowminimize', await before.systemIdOf(page))
    await expect.poll(() => before.inWindow(page, (window) => window.isMinimized())).toBe(true)
    await before.quit()
    expect(saved(box)).toMatchObject([{ bounds: HERE, maximized: true }])
  })

  test('a window whose display has gone moves onto one that is there, and shrinks to fit', async ({
    box,
    display,
    launch,
  }) => {
    box.write(FILE, { windows: [{ bounds: { x: 1700, y: 100, width: 2000, height: 800 } }] })
    const desktop = await launch()
    const page = await desktop.window()
    await expectAt(desktop, page, { x: 0, y: 100, width: SCREEN.width, height: 800 })
    expect(await display.run('xdotool', 'getwindowgeometry', await desktop.systemIdOf(page))).toContain('1600x800')
  })
})

test('a damaged file of windows costs only the parts that are damaged', async ({ box, launch }) => {
  box.write(FILE, '{"windows": [{"bou')
  const before = await launch()
  await before.window()
  await box.spawn('shell', '--name', 'One')
  await before.signal('SIGTERM')
  expect(saved(box)).toHaveLength(1)

  const view = { activeTabId: 'gone', focusedPaneIds: 7 }
  box.write(FILE, { windows: [null, { bounds: { ...HERE, width: -1 } }, { bounds: HERE, view }] })
  const after = await launch()
  await expect(keyboardOf(await after.window(), 'One')).toBeFocused()
  await expectAt(after, await after.window(), HERE)
})

test('a file of windows that cannot be written is logged once, and breaks nothing', async ({ box, launch }) => {
  // A folder in its place stops root too.
  box.folder(FILE)
  const desktop = await launch()
  const page = await desktop.window()
  await box.spawn('shell', '--name', 'One')
  await press(page, 'toggleSidebar')
  await page.reload()
  await expect(keyboardOf(page, 'One')).toBeFocused()
  await expect(page.getByRole('navigation')).toBeHidden()
  await desktop.signal('SIGTERM')
  expect(box.log().trim().split('\n')).toEqual([expect.stringContaining('saving the windows')])
  box.write('data/core.log', '')
})
