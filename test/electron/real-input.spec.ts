import { expect, type Locator, type Page } from '@playwright/test'
import type { DesktopApp } from '../support/desktop-app.ts'
import { WORK_AREA, type Display } from '../support/display.ts'
import { focusedRecorder } from '../support/recorder.ts'
import { agentIn } from '../support/reporting-agent.ts'
import { openShell } from '../support/terminal-parts.ts'
import { editor, keyboardOf, pane, tab } from '../support/window-parts.ts'
import { test } from './fixtures.ts'

/* Keys and clicks that come through the display. Playwright's go straight to the page, past the window and its menu. */

async function activeWindow(desktop: DesktopApp) {
  const page = await desktop.window()
  await expect.poll(() => desktop.inWindow(page, (window) => window.isFocused())).toBe(true)
  return page
}

async function pointAt(display: Display, page: Page, target: Locator) {
  const { x, y, width, height } = (await target.boundingBox())!
  const [left, top] = await page.evaluate(() => [screenX, screenY] as const)
  await display.run('xdotool', 'mousemove', Math.round(left + x + width / 2), Math.round(top + y + height / 2))
}

test('typing goes on in the terminal after a tap on Alt, and after an Alt chord let go Alt first', async ({
  box,
  display,
  desktop,
}) => {
  const page = await activeWindow(desktop)
  const got = await focusedRecorder(box, page)
  await display.press('alt', 'a')
  await display.run('xdotool', ...'keydown shift keydown alt key Left keyup alt keyup shift key b'.split(' '))
  await expect.poll(got).toBe('ab')
})

test("the keys of Electron's usual menu reach the program", async ({ box, display, desktop }) => {
  const got = await focusedRecorder(box, await activeWindow(desktop))
  await display.press('ctrl+r', 'ctrl+w', 'ctrl+m', 'ctrl+q', 'ctrl+z', 'ctrl+a', 'alt+f', 'F10')
  await expect.poll(got).toBe('\x12\x17\r\x11\x1a\x01\x1bf\x1b[21~')
})

test('the key for Quit asks in a dialog, where a stray Enter ends no agent', async ({ box, display, launch }) => {
  box.write('data/settings.json', { panes: { outliveApp: false } })
  const desktop = await launch()
  const page = await activeWindow(desktop)
  const { pid } = await agentIn(box, 'Migrate', 'working')
  await expect(keyboardOf(page, 'Migrate')).toBeFocused()
  await display.press('ctrl+shift+q')
  await desktop.question()
  await expect.poll(() => display.run('xdotool', 'getactivewindow', 'getwindowname')).toBe('Callsign\n')
  await display.press('Return')
  await expect.poll(() => desktop.questions()).toEqual([])
  expect(await box.show('Migrate')).toMatchObject({ pid, state: 'working' })
})

test('a program copies when no key has been pressed and the window is not in front', async ({
  box,
  display,
  desktop,
}) => {
  const page = await activeWindow(desktop)
  await desktop.inWindow(page, (window) => window.minimize())
  // Nothing may touch the page before the copy: Chromium counts Playwright's reading of it as a user's action.
  await page.reload()
  const copy = `printf '\\033]52;c;${Buffer.from('né 😀').toString('base64')}\\007'`
  // A window fits a terminal to itself once it is attached.
  const untilAttached = 'while [ "$(stty size)" = "36 120" ]; do sleep 0.05; done'
  await box.spawn('shell', '--', 'sh', '-c', `${untilAttached}; ${copy}; exec cat`)
  await expect.poll(() => display.clipboard()).toBe('né 😀')
})

test('the tab bar is the title bar: a double click maximises the window, and its tabs and menu take clicks', async ({
  box,
  display,
  desktop,
}) => {
  const page = await activeWindow(desktop)
  for (const name of ['One', 'Two']) await openShell(box, page, name)
  const bounds = () => desktop.inWindow(page, (window) => window.getBounds())
  const before = await bounds()
  expect(await page.evaluate(() => innerHeight)).toBe(before.height)
  const menu = page.getByRole('button', { name: 'Menu', exact: true })
  const free = await page.evaluate(() => (navigator as any).windowControlsOverlay.getTitlebarAreaRect().right)
  expect(free).toBeLessThan(before.width)
  expect(await menu.evaluate((button) => button.getBoundingClientRect().right)).toBeLessThanOrEqual(free)

  await pointAt(display, page, tab(page, 'One'))
  await display.run('xdotool', 'click', 1)
  await expect(pane(page, 'One')).toBeVisible()

  await pointAt(display, page, page.locator('.tab-bar-rest'))
  await display.run('xdotool', 'click', '--repeat', 2, '--delay', 50, 1)
  await expect.poll(bounds).toEqual(WORK_AREA)
  await expect.poll(() => page.evaluate(() => [screenX, innerWidth])).toEqual([0, WORK_AREA.width])

  await pointAt(display, page, menu)
  await display.run('xdotool', 'click', 1)
  await expect(page.getByRole('menu')).toBeVisible()
  await pointAt(display, page, page.locator('.tab-bar-rest'))
  await display.run('xdotool', 'click', 1)
  await expect(page.getByRole('menu')).toBeHidden()

  await pointAt(display, page, menu)
  await display.run('xdotool', 'click', 1)
  await pointAt(display, page, page.getByRole('menuitem', { name: 'Quit', exact: true }))
  await display.run('xdotool', 'click', 1)
  await desktop.answer('Quit')
  expect(await desktop.exited).toEqual([0, null])
})

test('a right click in a text field offers Paste, and the field stays open for it', async ({
  box,
  display,
  desktop,
}) => {
  const page = await activeWindow(desktop)
  await openShell(box, page, 'One')
  await desktop.electron.evaluate(({ clipboard }) => clipboard.writeText('Pasted'))
  await display.press('ctrl+shift+r')
  await expect(editor(page)).toBeFocused()
  await display.press('BackSpace')
  await expect(editor(page)).toHaveValue('')
  await pointAt(display, page, editor(page))
  await display.run('xdotool', 'click', 3)
  await expect.poll(() => desktop.popupChoices()).toEqual(['Paste'])
  await display.press('Down', 'Return')
  await expect(editor(page)).toHaveValue('Pasted')
})

test('the key for Quit works over a dialog, unless it is being chosen as a key', async ({ display, desktop }) => {
  const page = await activeWindow(desktop)
  await display.press('ctrl+shift+k')
  const key = page.getByRole('group', { name: 'Select All' }).getByRole('button').last()
  await key.click()
  await display.press('ctrl+shift+q')
  await expect(key).toHaveText('Ctrl+Shift+Q')
  await page.getByRole('button', { name: 'Use the default key' }).click()
  await expect(key).toHaveText('None')
  await display.press('ctrl+shift+q')
  expect(await desktop.exited).toEqual([0, null])
})
