import { expect, type Page } from '@playwright/test'
import which from 'which'
import { TERMINAL_COLOURS } from '../../src-shared/palettes.ts'
import { PALETTES } from '../../src-shared/settings.ts'
import { focusedRecorder, recorder } from '../support/recorder.ts'
import { openShell, rowsOf, writeSettings } from '../support/terminal-parts.ts'
import { IN_OWN_APP, press, test } from '../support/window-fixtures.ts'
import { keyboardOf, pane, seriousFaults, tab, typeLine } from '../support/window-parts.ts'

const rgb = (hex: string) => `rgb(${[1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16)).join(', ')})`
const drawnText = async (page: Page, name: string) =>
  (await rowsOf(page, name).allTextContents())
    .map((row) => row.replaceAll('\u00a0', ' ').trimEnd())
    .join('\n')
    .trimEnd()

test('true colour is drawn, and wide characters and emoji take two cells', async ({ box, app: { page } }) => {
  const got = await focusedRecorder(
    box,
    page,
    '\\033[H\\033[48;2;12;34;56mtrue\\033[m日本😀\\033[6n\\r\\n1234567890\\033[1m|\\033[1;11H!\\033[m\\033[3H',
  )
  await expect(pane(page, 'Recorder').getByText('true')).toHaveCSS('background-color', 'rgb(12, 34, 56)')
  await expect.poll(got).toBe('\x1b[1;11R')
  const leftOf = async (text: string) => (await rowsOf(page, 'Recorder').getByText(text).boundingBox())!.x
  expect(await leftOf('!')).toBeCloseTo(await leftOf('|'), 0)
})

test('a line that is being read stays in view through output, a change of tab and a resize', async ({
  box,
  app: { page },
}) => {
  await openShell(box, page, 'Other')
  await openShell(box, page, 'Log', 'stty -echo; seq 300; while read -r word; do seq 100; echo "$word"; done')
  const more = async (word: string) => {
    await box.json(['send', 'Log', `${word}\r`, '--raw'])
    await box.waitForText('Log', word)
  }
  const top = rowsOf(page, 'Log').first()
  await expect(pane(page, 'Log')).toContainText('300')
  await page.keyboard.press('Shift+PageUp')
  await expect(pane(page, 'Log')).not.toContainText('300')
  const line = await top.innerText()
  await more('first')
  await tab(page, 'Other').click()
  await more('second')
  await tab(page, 'Log').click()
  await expect(top).toHaveText(line)
  const rows = await rowsOf(page, 'Log').count()
  await page.setViewportSize({ width: 1000, height: 600 })
  await expect(rowsOf(page, 'Log')).not.toHaveCount(rows)
  await expect(top).toHaveText(line)

  await typeLine(page, 'third')
  await expect(pane(page, 'Log')).toContainText('third')
  await tab(page, 'Other').click()
  await more('fourth')
  await tab(page, 'Log').click()
  await page.setViewportSize({ width: 1200, height: 700 })
  await more('fifth')
  await expect(pane(page, 'Log')).toContainText('fifth')
})

test('find counts, steps into scrollback, takes options and gives the keyboard back', async ({
  box,
  app: { page },
}) => {
  await openShell(box, page, 'Log', 'echo Needle-old; seq 200; echo needles; echo needle; exec cat')
  await expect(pane(page, 'Log')).toContainText('needles')
  await press(page, 'find')
  const bar = pane(page, 'Log').getByRole('search')
  const [field, summary] = [bar.getByRole('textbox'), bar.getByRole('status')]
  await expect(field).toBeFocused()
  await page.keyboard.type('needle')
  await expect(summary).toHaveText('3 of 3')
  for (const key of ['Enter', 'Enter']) await page.keyboard.press(key)
  await expect(summary).toHaveText('1 of 3')
  await expect(pane(page, 'Log')).toContainText('Needle-old')
  await page.keyboard.press('Shift+Enter')
  await expect(summary).toHaveText('2 of 3')
  await bar.getByRole('button', { name: 'Match case' }).click()
  await expect(summary).toHaveText(/of 2$/)
  await bar.getByRole('button', { name: 'Whole word' }).click()
  await expect(summary).toHaveText('1 of 1')
  await field.fill('19[89')
  await expect(summary).toHaveText('No results')
  await bar.getByRole('button', { name: 'Regular expression' }).click()
  await expect(summary).toHaveText('Bad pattern')
  await field.fill('19[89]')
  await expect(summary).toHaveText(/of 2$/)
  await page.keyboard.press('Escape')
  await expect(bar).toBeHidden()
  await expect(keyboardOf(page, 'Log')).toBeFocused()
})

test.describe('settings', () => {
  test("each palette colours the window and the terminal readably, against the system's theme", async ({
    box,
    app: { page },
  }) => {
    await openShell(box, page, 'Shell', `printf '\\033[41mred\\033[m'; exec cat`)
    await box.spawn('shell', '--name', 'Broken', '--split', 'Shell', '--', 'false')
    await press(page, 'find')
    await page.getByRole('textbox', { name: 'Find' }).fill('absent')
    for (const theme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme: theme === 'dark' ? 'light' : 'dark' })
      for (const palette of PALETTES) {
        writeSettings(box, { palette, theme })
        const { background, ansi } = TERMINAL_COLOURS[palette][theme]
        await expect(page.locator('.stage')).toHaveCSS('background-color', rgb(background))
        await expect(rowsOf(page, 'Shell').getByText('red')).toHaveCSS('background-color', rgb(ansi[1]!))
        expect(await seriousFaults(page), `${palette}, ${theme}`).toEqual([])
      }
    }
  })

  test("the window and a program that asked both follow the system's theme", async ({ box, app: { page } }) => {
    const got = await focusedRecorder(box, page, '\\033[?2031h')
    await page.emulateMedia({ colorScheme: 'dark' })
    await expect(page.locator('.stage')).toHaveCSS('background-color', 'rgb(22, 24, 29)')
    await expect.poll(got).toBe('\x1b[?997;1n')
  })

  test('with no window, each query gets one answer, in the colours of the settings', async ({ box }) => {
    await box.serve()
    const { begin, got } = await recorder(box, '\\033[H\\033[6n\\033[c\\033]11;?\\007\\033]4;1;?\\007')
    const client = await box.connect()
    await client.call('settings', { key: ['palette'], value: 'solarized' })
    await client.call('settings', { key: ['theme'], value: 'light' })
    client.close()
    await begin()
    await expect.poll(got).toBe('\x1b[1;1R\x1b[?1;2c\x1b]11;rgb:fdfd/f6f6/e3e3\x1b\\\x1b]4;1;rgb:dcdc/3232/2f2f\x1b\\')
  })

  test('a new font resizes the terminal for its program', async ({ box, app: { page } }) => {
    await openShell(box, page, 'Shell')
    await expect.poll(() => rowsOf(page, 'Shell').count()).toBeGreaterThan(30)
    writeSettings(box, { font: { size: 26, family: "'No Such Font', 3270" } })
    const rows = pane(page, 'Shell').locator('.xterm-rows')
    await expect(rows).toHaveCSS('font-size', '26px')
    await expect(rows).toHaveCSS('font-family', /^"No Such Font", "3270", "JetBrains Mono"/)
    await expect.poll(() => rowsOf(page, 'Shell').count()).toBeLessThan(30)
    await typeLine(page, 'echo rows $(stty size)')
    await expect(rows).toContainText(`rows ${await rowsOf(page, 'Shell').count()} `)
  })

  test("the agents' symbols are drawn, whatever fonts the system has", async ({ box, app: { page } }) => {
    await openShell(box, page, 'Shell')
    const undrawn = await pane(page, 'Shell')
      .locator('.xterm-rows')
      .evaluate((rows) => {
        const pixelsOf = (symbol: string) => {
          const context = new OffscreenCanvas(60, 60).getContext('2d')!
          context.font = `40px ${getComputedStyle(rows).fontFamily}`
          context.fillText(symbol, 5, 45)
          return context.getImageData(0, 0, 60, 60).data.join()
        }
        const inNoFont = pixelsOf('\u0378')
        return '⎿ ⎇ ⏺ ⏵ ⏸ ⬝ ⛁ ⛶ ⛝'.split(' ').filter((symbol) => pixelsOf(symbol) === inNoFont)
      })
    expect(undrawn).toEqual([])
  })

  test('a shorter scrollback applies to the window and the core', async ({ box, app: { page } }) => {
    await openShell(box, page, 'Log', 'echo oldest; seq 300; exec cat')
    await expect(pane(page, 'Log')).toContainText('300')
    await press(page, 'find')
    await page.keyboard.type('oldest')
    const summary = page.getByRole('search', { name: 'Terminal' }).getByRole('status')
    await expect(summary).toHaveText('1 of 1')
    expect(await box.screen('Log', '--lines', '1000')).toContain('oldest')
    writeSettings(box, { scrollback: 10 })
    await expect(summary).toHaveText('No results')
    expect(await box.screen('Log', '--lines', '1000')).not.toContain('oldest')
  })
})

test.describe('WebGL', IN_OWN_APP, () => {
  const canvasOf = (page: Page, name: string) => pane(page, name).locator('.xterm-screen > canvas:not([class])')
  test.use({ gpu: true })
  test.beforeEach(async ({ app: { page } }) => {
    const hasWebgl = await page.evaluate(() => new OffscreenCanvas(1, 1).getContext('webgl2') !== null)
    test.skip(!hasWebgl, 'This host has no WebGL.')
    await page.evaluate(() => localStorage.setItem('callsign.renderer', 'webgl'))
    await page.setViewportSize({ width: 700, height: 400 })
    await page.reload()
  })

  test('after 40 panes the first still draws as it did, and Chromium took no context away', async ({
    box,
    app: { page },
  }) => {
    test.slow()
    const warnings: string[] = []
    page.on('console', (message) => /Too many active WebGL/.test(message.text()) && warnings.push(message.text()))
    const picture = () => canvasOf(page, 'First').screenshot()
    await openShell(
      box,
      page,
      'First',
      `stty -echo; printf '\\033[?25l'; read -r go; printf '\\033[32mfirst ┌─┐ 日本'; exec cat`,
    )
    await box.json(['send', 'First', '\r', '--raw'])
    await box.waitForText('First', 'first')
    let before = await picture()
    await expect.poll(async () => before.equals((before = await picture()))).toBe(true)
    for (let count = 2; count <= 40; count++) {
      await openShell(box, page, `P${count}`, `printf '\\033[38;5;${count}mpane ${count}'; exec cat`)
      await expect(canvasOf(page, `P${count}`)).toBeVisible()
    }
    expect((await canvasOf(page, 'P40').screenshot()).equals(before)).toBe(false)
    await tab(page, 'First').click()
    await expect.poll(async () => (await picture()).equals(before)).toBe(true)
    expect(warnings).toEqual([])
  })

  test('a lost context falls back to the DOM', async ({ box, app: { page } }) => {
    await openShell(box, page, 'Shell', 'echo still here; exec cat')
    await canvasOf(page, 'Shell').evaluate((canvas: HTMLCanvasElement) =>
      canvas.getContext('webgl2')?.getExtension('WEBGL_lose_context')?.loseContext(),
    )
    await expect(pane(page, 'Shell').locator('.xterm-rows')).toContainText('still here')
  })
})

for (const [program, command, ready, keys, after, quit] of [
  ['vim', 'vim -u NONE -N lines', 'line 1', 'Goadded', 'added', '\x1b:q!\r'],
  ['less', 'less lines', 'line 1', 'G', 'line 500', 'q'],
  ['htop', 'htop -d 100 -p $$', 'Tasks', 'h', 'Released under', 'qq'],
] as const) {
  test(`${program} is drawn the same after a reload, takes keys, and gives the shell's screen back`, async ({
    box,
    app: { page },
  }) => {
    test.skip(!which.sync(program, { nothrow: true, path: box.env['PATH'] }), `${program} is not installed.`)
    await openShell(box, page, 'Shell')
    await typeLine(page, `seq -f 'line %g' 500 > lines; clear; echo before$?; ${command}`)
    await expect(pane(page, 'Shell')).toContainText(ready)
    await page.reload()
    await expect(keyboardOf(page, 'Shell')).toBeFocused()
    await expect(pane(page, 'Shell')).toContainText(ready)
    await page.keyboard.type(keys)
    await expect(pane(page, 'Shell')).toContainText(after)
    await expect(async () =>
      expect(await drawnText(page, 'Shell')).toBe((await box.screen('Shell')).trimEnd()),
    ).toPass()
    await box.json(['send', 'Shell', quit, '--raw'])
    await expect(pane(page, 'Shell')).toContainText('before0')
  })
}
