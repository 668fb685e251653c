import { expect } from '@playwright/test'
import { recorder } from '../support/recorder.ts'
import { IN_BOTH, test } from '../support/window-fixtures.ts'
import { keyboardOf, pane, paste, typeLine } from '../support/window-parts.ts'

test('a query gets one answer with two windows open, and none on a reload', async ({ box, app }) => {
  await app.page.emulateMedia({ colorScheme: 'light' })
  const { begin, got } = await recorder(box, '\\033[H\\033[6n\\033[c\\033]11;?\\007')
  const second = await app.newWindow()
  await expect(pane(second, 'Recorder')).toBeVisible()
  await begin()
  await app.page.reload()
  for (const page of [app.page, second]) {
    await expect(pane(page, 'Recorder')).toContainText('listening')
    await keyboardOf(page, 'Recorder').press('.')
  }
  await expect.poll(got).toBe('\x1b[1;1R\x1b[?1;2c\x1b]11;rgb:fdfd/fdfd/fcfc\x1b\\..')
})

test('every Ctrl+letter, Alt+B, F and D, and Shift+Tab reach the program', async ({ box, app: { page } }) => {
  test.skip(process.platform === 'darwin', 'Option types a character there.')
  const { begin, got } = await recorder(box)
  await begin()
  await expect(keyboardOf(page, 'Recorder')).toBeFocused()
  const letters = 'abcdefghijklmnopqrstuvwxyz'.split('')
  for (const key of [...letters.map((letter) => `Control+${letter}`), 'Alt+b', 'Alt+f', 'Alt+d', 'Shift+Tab', 'F2'])
    await page.keyboard.press(key)
  await expect.poll(got).toBe(`${String.fromCharCode(...letters.map((_, at) => at + 1))}\x1bb\x1bf\x1bd\x1b[Z\x1bOQ`)
})

test(
  'after a reload a full-screen program still gets the mouse, and a 5 MB paste whole',
  IN_BOTH,
  async ({ box, app: { page } }) => {
    const { begin, got } = await recorder(box, '\\033[?1049h\\033[?1000;1006;2004h')
    await begin()
    await page.reload()
    await expect(pane(page, 'Recorder')).toContainText('listening')
    await pane(page, 'Recorder')
      .locator('.xterm-screen')
      .click({ position: { x: 2, y: 2 } })
    const click = '\x1b[<0;1;1M\x1b[<0;1;1m'
    await expect.poll(got).toBe(click)

    const text = 'é😀x'.repeat(720_000)
    await paste(page, 'Recorder', text)
    await expect.poll(() => got() === `${click}\x1b[200~${text}\x1b[201~`).toBe(true)
  },
)

test('a flood ends with its last line drawn', IN_BOTH, async ({ box, app: { page } }) => {
  await box.spawn('shell', '--name', 'Flood')
  await expect(keyboardOf(page, 'Flood')).toBeFocused()
  await typeLine(page, 'seq 500000; echo over$?')
  await expect(pane(page, 'Flood')).toContainText(/499999\s*500000\s*over0/)
})
