import { expect } from '@playwright/test'
import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { agentIn } from '../support/reporting-agent.ts'
import { press, test } from '../support/window-fixtures.ts'
import { editor, keyboardOf, seriousFaultsInBothThemes, tab } from '../support/window-parts.ts'

test("the view and the file follow each other, and keep the user's comments and link", async ({
  box,
  app: { page },
}) => {
  const file = box.write('dotfiles/callsign.json', '{\n  // mine\n  "font.size": 15,\n}\n')
  rmSync(join(box.data, 'settings.json'))
  symlinkSync(file, join(box.data, 'settings.json'))
  await press(page, 'settings')
  const size = page.getByLabel('Font size')
  await expect(size).toHaveValue('15')
  await size.fill('500')
  await size.press('Enter')
  await expect(page.getByRole('alert')).toHaveText('Font size must be 32 or less.')
  await size.press('Escape')
  await expect(size).toHaveValue('15')
  const scrollback = page.getByLabel('Scrollback')
  await scrollback.fill('10.000')
  await scrollback.press('Enter')
  await expect(page.getByRole('alert')).toContainText('10000, not 10.000')
  expect((await box.refusal(['settings', 'scrollback', '10.000'])).message).toContain('10000, not 10.000')
  await scrollback.fill('77')
  await scrollback.press('Escape')
  await size.fill('17')
  await page.getByLabel('Generate short names').uncheck()
  await page.getByRole('button', { name: 'Agents' }).click()
  await page.getByRole('group', { name: 'Codex' }).getByLabel('Default arguments').fill('-m "two words"')
  await page.getByRole('button', { name: 'Close Dialog' }).click()
  await expect
    .poll(() => readFileSync(file, 'utf8'))
    .toMatch(/"two words"[^]*"generate": false[^]*\/\/ mine\s*"font.size": 17/)
  expect(readFileSync(file, 'utf8')).not.toContain('scrollback')

  await press(page, 'fontLarger')
  await expect.poll(() => readFileSync(file, 'utf8')).toContain('"font.size": 18')
  writeFileSync(file, '{ "font": { "size": 11 } }')
  await press(page, 'settings')
  await expect(size).toHaveValue('11')
})

const TYPO = '{\n"keys": {}\n"theme": "dark"\n}'

test('a typo in the file is reported with its line each time that it comes, and the last good values stay', async ({
  box,
  app: { page },
}) => {
  await box.spawn('shell', '--name', 'One')
  box.write('data/settings.json', { keys: { rename: ['F6'] }, palette: 'gruvbox' })
  await expect(page.locator('html')).toHaveAttribute('data-palette', 'gruvbox')
  await expect(keyboardOf(page, 'One')).toBeFocused()
  await page.keyboard.press('F6')
  await expect(editor(page)).toBeVisible()
  await page.keyboard.press('Escape')
  box.write('data/settings.json', TYPO)
  await expect(page.getByRole('alert')).toContainText('Comma expected on line 3')
  await page.keyboard.press('F6')
  await expect(editor(page)).toBeVisible()
  await page.keyboard.press('Escape')

  for (const key of ['Escape', 'Enter']) {
    await press(page, 'focusNotice')
    await expect(page.getByRole('alert').getByRole('button')).toBeFocused()
    await page.keyboard.press(key)
    await expect(keyboardOf(page, 'One')).toBeFocused()
  }
  await expect(page.getByRole('alert')).toBeHidden()
  box.write('data/settings.json', { theme: 'light', palette: 'nord' })
  await expect(page.locator('html')).toHaveAttribute('data-palette', 'nord')
  box.write('data/settings.json', TYPO)
  await expect(page.getByRole('alert')).toContainText('Comma expected on line 3')
  box.write('data/settings.json', { them: 'dark', keys: { rename: ['nonsense'] } })
  await expect(page.getByRole('alert')).toContainText(/"them".*"nonsense"/)
  box.write('data/settings.json', '{}')
  await expect(page.getByRole('alert')).toBeHidden()
})

test('a key is rebound in the cheat sheet, which reports the conflict', async ({ box, app: { page } }) => {
  await box.spawn('shell', '--name', 'One')
  await expect(keyboardOf(page, 'One')).toBeFocused()
  await press(page, 'showKeys')
  const rename = page.getByRole('group', { name: 'Rename', exact: true })
  await rename.getByRole('button').click()
  await press(page, 'splitRight')
  await expect(page.getByRole('group', { name: 'Split Right' })).toContainText('runs Rename, and not Split Right')
  await page.keyboard.press('Escape')
  await expect(keyboardOf(page, 'One')).toBeFocused()
  await press(page, 'splitRight')
  await expect(editor(page)).toBeFocused()
  await page.keyboard.press('Escape')

  await press(page, 'showKeys')
  await rename.getByRole('button', { name: 'Use the default key' }).click()
  await expect(page.getByRole('dialog').getByRole('alert')).toBeHidden()
})

test('at 800×500 with 30 tabs every dialog fits, and axe finds no serious fault in either theme', async ({
  box,
  app: { page },
}) => {
  test.slow()
  await page.setViewportSize({ width: 800, height: 500 })
  const client = await box.connect()
  for (let count = 1; count < 30; count++)
    await client.call('spawn', { kind: 'shell', name: `משימה ארוכה מאוד ${count} `.repeat(4), args: ['cat'] })
  await agentIn(box, 'Last', 'blocked')
  await expect(tab(page, 'Last')).toHaveAccessibleDescription('Needs you')
  await press(page, 'nextWaiting')
  await expect(tab(page, 'Last')).toBeInViewport({ ratio: 0.9 })
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  for (const command of ['palette', 'overview', 'settings', 'showKeys', 'newTab'] as const) {
    await press(page, command)
    await expect(page.getByRole('dialog')).toBeInViewport({ ratio: 0.99 })
    expect([command, await seriousFaultsInBothThemes(page)]).toEqual([command, []])
    await page.keyboard.press('Escape')
    await expect(keyboardOf(page, 'Last')).toBeFocused()
  }
})
