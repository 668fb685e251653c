import { expect, type Page } from '@playwright/test'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { focusedRecorder } from '../support/recorder.ts'
import { rowsOf } from '../support/terminal-parts.ts'
import { IN_BOTH, test } from '../support/window-fixtures.ts'
import { editor, keyboardOf, pane } from '../support/window-parts.ts'

const CLEAR = '\\033[H\\033[2J'
const WANTS_MOUSE = '\\033[?1000;1006h'
const FIRST_WORD = { position: { x: 12, y: 8 }, force: true }

const item = (page: Page, name: string) => page.getByRole('menuitem', { name, exact: true })
const rightClick = (page: Page, name: string, modifiers: 'Shift'[] = []) =>
  rowsOf(page, name)
    .first()
    .click({ ...FIRST_WORD, button: 'right', modifiers })

async function choose(page: Page, name: string, label: string) {
  await rightClick(page, name)
  await item(page, label).click()
  await expect(page.getByRole('menu')).toBeHidden()
}

test(
  'the menu selects, copies and pastes, and gives the keyboard back',
  IN_BOTH,
  async ({ box, host, app: { page } }) => {
    if (host === 'browser') await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
    const got = await focusedRecorder(box, page, `${CLEAR}\\033[?2004h`)
    await rightClick(page, 'Recorder')
    // On macOS a right click selects the word under it.
    await expect(item(page, 'Copy')).toBeEnabled({ enabled: process.platform === 'darwin' })
    await expect(item(page, 'Open Link')).toBeHidden()
    await page.keyboard.press('Escape')
    await expect(keyboardOf(page, 'Recorder')).toBeFocused()

    for (const label of ['Select All', 'Copy', 'Paste']) await choose(page, 'Recorder', label)
    await expect.poll(got).toMatch(/^.\[200~listening\r*.\[201~$/)
    await expect(keyboardOf(page, 'Recorder')).toBeFocused()
  },
)

test('it opens the link under the pointer', async ({ box, app: { page } }) => {
  await focusedRecorder(box, page, `${CLEAR}\\033]8;;https://a.example/\\007named\\033]8;;\\007 `)
  const opened = await page.evaluateHandle(() => {
    const urls: unknown[] = []
    window.open = (url) => (urls.push(url), null)
    return urls
  })
  await rowsOf(page, 'Recorder').first().hover(FIRST_WORD)
  await expect(page.locator('.terminal-view')).toHaveAttribute('title', /a\.example/)
  await choose(page, 'Recorder', 'Open Link')
  await expect.poll(() => opened.jsonValue()).toEqual(['https://a.example/'])
})

test('it acts on the pane that was clicked, and opens from the keyboard too', async ({ box, app: { page } }) => {
  await box.spawn('shell', '--name', 'Left')
  await box.spawn('shell', '--name', 'Right', '--split', 'Left')
  await expect(pane(page, 'Right')).toContainText('$')
  await expect(keyboardOf(page, 'Left')).toBeFocused()
  await choose(page, 'Right', 'Find')
  await expect(pane(page, 'Right').getByRole('textbox', { name: 'Find' })).toBeFocused()
  await page.keyboard.press('Escape')
  await expect(keyboardOf(page, 'Right')).toBeFocused()

  if (process.platform === 'darwin') await rightClick(page, 'Right')
  else await page.keyboard.press('ContextMenu')
  await item(page, 'Rename').press('Enter')
  await expect(editor(page)).toHaveValue('Right')
})

test('a program that has the mouse gets the right click unless Shift is held, and an agent never does', async ({
  box,
  app: { page },
}) => {
  const got = await focusedRecorder(box, page, CLEAR + WANTS_MOUSE)
  await rightClick(page, 'Recorder', ['Shift'])
  await item(page, 'Paste').press('Escape')
  await expect(keyboardOf(page, 'Recorder')).toBeFocused()
  await rightClick(page, 'Recorder')
  await page.keyboard.press('.')
  await expect.poll(got).toBe('\x1b[<2;2;1M\x1b[<2;2;1m.')

  box.script('claude', `stty raw -echo; : > agent; printf '${WANTS_MOUSE}listening'; exec cat >> agent`)
  await box.spawn('claude', '--name', 'Agent', '--split', 'Recorder')
  await expect(pane(page, 'Agent')).toContainText('listening')
  await rightClick(page, 'Agent')
  await item(page, 'Paste').press('Escape')
  await expect(keyboardOf(page, 'Agent')).toBeFocused()
  await page.keyboard.press('.')
  await expect.poll(() => readFileSync(join(box.project, 'agent'), 'utf8')).toBe('.')
})
