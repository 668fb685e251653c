import { expect, type Page } from '@playwright/test'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { Checkout } from '../support/repository.ts'
import { installServer } from '../support/servers.ts'
import { openShell, rowsOf, writeSettings } from '../support/terminal-parts.ts'
import { press, test } from '../support/window-fixtures.ts'
import { keyboardOf, pane, seriousFaultsInBothThemes, tab, typeLine } from '../support/window-parts.ts'

const MODIFIER = process.platform === 'darwin' ? 'Meta' : 'Control'

const hints = (page: Page) => page.locator('.mode-hint')

test('Run explains itself, asks once, shows its port, and restarts from its own pane', async ({
  box,
  app: { page },
}) => {
  installServer(box)
  const repo = Checkout.init(box)
  await box.spawn('shell', '--name', 'Task', '--worktree', 'task')
  await tab(page, 'Task').click()
  await expect(pane(page, 'Task')).toContainText('task')
  await press(page, 'run')
  await expect(page.getByRole('dialog', { name: 'Add a Run command' })).toContainText('~/shop/.worktreerun')
  await expect(page.getByRole('button', { name: 'Look Again' })).toBeFocused()

  const command = 'server ~/server "$CALLSIGN_PORT" # <b>'
  repo.write({ '.worktreerun': command })
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog', { name: 'Run this command?' })).toContainText(command)
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  await page.keyboard.press('Enter')
  await expect(keyboardOf(page, 'Run')).toBeFocused()
  const link = pane(page, 'Run').getByRole('link')
  await expect(link).toBeVisible()
  await expect.poll(() => existsSync(join(box.home, 'server'))).toBe(true)
  const { port } = JSON.parse(readFileSync(join(box.home, 'server'), 'utf8'))
  await expect(link).toHaveAttribute('href', `http://localhost:${port}`)
  expect(await seriousFaultsInBothThemes(page)).toEqual([])

  const opened = await page.evaluateHandle(() => {
    const urls: unknown[] = []
    window.open = (url) => (urls.push(url), null)
    return urls
  })
  await press(page, 'focusUp')
  await expect(keyboardOf(page, 'Task')).toBeFocused()
  await press(page, 'openPort')
  await expect.poll(() => opened.jsonValue()).toEqual([`http://localhost:${port}`])
  const { pid } = await box.show('Run')
  await press(page, 'run')
  await expect(keyboardOf(page, 'Run')).toBeFocused()
  expect(await box.show('Run')).toMatchObject({ pid })

  repo.write({ '.worktreerun': 'echo mended $((6 * 7))' })
  // An Enter from before the question was shown agrees to nothing.
  await box.whileStalled(async () => {
    await press(page, 'run')
    await page.keyboard.press('Enter')
  })
  await page.getByRole('button', { name: 'Trust and Run' }).press('Enter')
  await expect(pane(page, 'Run')).toContainText('mended 42')
  await expect(link).toBeHidden()
  expect((await box.list()).panes).toHaveLength(2)
})

test('a place in a file that exists opens in the editor, by a click, the menu or a hint', async ({
  box,
  app: { page },
}) => {
  const got = join(box.home, 'got')
  const command = box.script('edit', `echo "$@" > ${got}`)
  writeSettings(box, { editor: { command, args: ['{file}', '{line}', '{column}'], opensIn: 'window' } })
  const expectOpened = async (place: string) => {
    await expect.poll(() => readFileSync(got, { encoding: 'utf8', flag: 'a+' })).toBe(`${place}\n`)
    rmSync(got)
  }
  const wrapped = `${'文件/'.repeat(40)}my page.ts`
  const [short, long] = ['a.ts', wrapped].map((name) => box.write(`home/shop/sub/${name}`, ''))
  box.write('home/shop/left-behind.ts', '')
  box.write('home/said', `a.ts:3:7 left-behind.ts:4\n错误 ${wrapped}(5,2): bad\n`)
  await openShell(box, page, 'Shell')
  await typeLine(page, 'cd sub; clear; cat ~/said')
  await expect(pane(page, 'Shell')).toContainText('bad')

  // The letter comes before the core has said which files exist.
  await press(page, 'openLink')
  await page.keyboard.press('a')
  await expectOpened(`${long} 5 2`)
  await press(page, 'openLink')
  await expect(hints(page)).toHaveText(['a', 's'])
  await page.keyboard.press('Escape')

  const at = { position: { x: 12, y: 8 }, force: true }
  const [view, rows] = [page.locator('.terminal-view'), rowsOf(page, 'Shell')]
  await rows.nth(2).hover(at)
  await expect(view).toHaveAttribute('title', /my page\.ts:5:2/)
  await rows.nth(2).click({ ...at, modifiers: [MODIFIER] })
  await expectOpened(`${long} 5 2`)
  await rows.first().hover(at)
  await expect(view).toHaveAttribute('title', /a\.ts:3:7/)
  await rows.first().click({ ...at, button: 'right' })
  await page.getByRole('menuitem', { name: 'Open Link', exact: true }).click()
  await expectOpened(`${short} 3 7`)
})

test('an editor for a terminal takes the keyboard, and gives it back when it is quit', async ({
  box,
  app: { page },
}) => {
  writeSettings(box, { editor: { command: box.script('vi', 'echo "editing $1"; read -r line') } })
  await openShell(box, page, 'Shell', 'echo a.ts:3; cat')
  await expect(pane(page, 'Shell')).toContainText('a.ts:3')
  await press(page, 'openLink')
  await expect(page.getByText('There is no link in view.')).toBeVisible()

  box.write('home/shop/a.ts', '')
  await press(page, 'openLink')
  await page.keyboard.press('a')
  await expect(pane(page, 'vi a.ts')).toContainText('editing +3')
  await expect(keyboardOf(page, 'vi a.ts')).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(pane(page, 'vi a.ts')).toBeHidden()
  await expect(keyboardOf(page, 'Shell')).toBeFocused()
})
