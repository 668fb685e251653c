import { expect, type Page } from '@playwright/test'
import { focusedRecorder } from '../support/recorder.ts'
import { openShell, rowsOf } from '../support/terminal-parts.ts'
import { press, test } from '../support/window-fixtures.ts'
import { keyboardOf, pane, seriousFaults } from '../support/window-parts.ts'

const clipboardOf = (page: Page) => page.evaluate(() => navigator.clipboard.readText())
const LONG = 'x'.repeat(300)

test.beforeEach(({ app: { page } }) => page.context().grantPermissions(['clipboard-read', 'clipboard-write']))

test('copy mode moves, searches, selects and copies, and the program gets none of its keys', async ({
  box,
  app: { page },
}) => {
  const filler = Array.from({ length: 120 }, (_, index) => `line ${index}`).join('\\r\\n')
  const got = await focusedRecorder(
    box,
    page,
    `\\033[H\\033[2Jone 日本語 src/a.ts:3 end\\r\\n${LONG}\\r\\n${filler}\\r\\n`,
  )
  const bar = page.getByRole('group', { name: 'Copy mode' })
  const copies = [
    ['gwvey', '日本語'],
    ['g$bbvEy', 'src/a.ts:3'],
    ['gjjVy', LONG],
    ['?LINE\n?line 11\nnVjy', 'line 118\nline 119'],
    ['g/src\ny', 'src'],
    ['gv/a.ts\nhy', 'one 日本語 src/'],
    ['Gky', 'line 119'],
  ]
  for (const [keys, copied] of copies) {
    await press(page, 'copyMode')
    await expect(bar).toContainText(/v select.*y copy/)
    for (const key of keys!) await page.keyboard.press(/[A-Z]/.test(key) ? `Shift+${key}` : key)
    await expect.poll(() => clipboardOf(page)).toBe(copied)
    await expect(bar).toBeHidden()
  }

  await press(page, 'copyMode')
  await page.keyboard.type('g/absent\n')
  await expect(bar).toContainText('“absent” was not found')
  await expect(rowsOf(page, 'Recorder').first()).toContainText('one')
  expect(await seriousFaults(page)).toEqual([])
  for (let held = 0; held < 2; held++) await page.keyboard.down('Enter')
  await page.keyboard.up('Enter')
  await page.keyboard.type('after')
  await expect.poll(got).toBe('after')
  await expect(pane(page, 'Recorder')).toContainText('listening')
})

test('the screen stands still in copy mode while the program runs on, and then catches up', async ({
  box,
  app: { page },
}) => {
  await openShell(box, page, 'Flood', 'echo before; read -r go; seq 200000; echo the end; cat')
  await expect(pane(page, 'Flood')).toContainText('before')
  await press(page, 'copyMode')
  await box.json(['send', 'Flood', '--raw', '\r'])
  await box.waitForText('Flood', 'the end')
  await page.keyboard.type('gy')
  await expect.poll(() => clipboardOf(page)).toBe('before')
  await expect(pane(page, 'Flood')).toContainText('the end')
})

test('a link is opened or copied by its hint, which shows where a label leads', async ({ box, app: { page } }) => {
  const link = (url: string, text: string) => `\\033]8;;${url}\\007${text}\\033]8;;\\007\\r\\n`
  const wrapped = `http://a.example/${LONG}`
  const output = `\\033[H\\033[2J${link('file:///nowhere', 'local')}${link('https://b.example/', 'named')}${wrapped}\\r\\n`
  const got = await focusedRecorder(box, page, output)
  const opened = await page.evaluateHandle(() => {
    const urls: unknown[] = []
    window.open = (url) => (urls.push(url), null)
    return urls
  })
  await press(page, 'openLink')
  await expect(page.locator('.mode-hint')).toHaveText(['a', 's b.example'])
  await page.keyboard.type('z')
  await expect(page.getByRole('group', { name: 'Open a link' })).toContainText('No link is marked')
  await page.keyboard.type('s')
  await press(page, 'openLink')
  await page.keyboard.press('Shift+A')
  await expect.poll(() => clipboardOf(page)).toBe(wrapped)
  expect(await opened.jsonValue()).toEqual(['https://b.example/'])
  await expect(keyboardOf(page, 'Recorder')).toBeFocused()
  await page.keyboard.type('after')
  await expect.poll(got).toBe('after')
})
