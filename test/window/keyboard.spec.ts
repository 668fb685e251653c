import { expect, type Page } from '@playwright/test'
import { write } from '../support/agent-stores.ts'
import { press, test } from '../support/window-fixtures.ts'
import { editor, header, keyboardOf, pane, row, tab } from '../support/window-parts.ts'

const options = (page: Page) => page.getByRole('dialog').getByRole('option')
const layoutOf = async (box: { list(): Promise<{ panes: { tabId: string; title: string }[] }> }) =>
  [...Map.groupBy((await box.list()).panes, ({ tabId }) => tabId).values()].map((panes) =>
    panes.map(({ title }) => title).join('|'),
  )

test('the palette finds open and past conversations and commands by a few letters, and shows their keys', async ({
  box,
  app: { page },
}) => {
  box.silentAgent('claude')
  for (const name of ['Dev server', 'Rate limits']) await box.spawn('shell', '--name', name)
  write.claude(box, { said: ['first', 'the zebra'], title: 'Invoice layout' })
  write.claude(box, { said: ['second', 'yes'], title: 'Clean up' })
  await box.history()
  const choose = async (typed: string, best: RegExp) => {
    await press(page, 'palette')
    await page.keyboard.type(typed)
    await expect(options(page).first()).toHaveText(best)
    await page.keyboard.press('Enter')
  }
  await choose('rtlm', /^Rate limits/)
  await expect(keyboardOf(page, 'Rate limits')).toBeFocused()
  await choose('>renm', /^Rename(Ctrl\+Shift\+R|⌘R)$/)
  await expect(editor(page)).toBeFocused()
  await page.keyboard.press('Escape')
  await choose('search hist', /^Search History/)
  await expect(page.getByRole('searchbox')).toBeFocused()
  await choose('zebra', /^Invoice layout/)
  await expect(keyboardOf(page, 'Invoice layout')).toBeFocused()

  await press(page, 'palette')
  await page.keyboard.type('clean')
  await expect(options(page).first()).toHaveText(/^Clean up/)
  await page.keyboard.type('qqq')
  await expect(page.getByText('Nothing matches.')).toBeVisible()
  await press(page, 'palette')
  await expect(keyboardOf(page, 'Invoice layout')).toBeFocused()
})

test('tabs are reordered, and panes moved and swapped between them, by key', async ({ box, app: { page } }) => {
  for (const name of ['One', 'Two', 'Three']) await box.spawn('shell', '--name', name)
  await expect(page.getByRole('tab')).toHaveCount(3)
  await press(page, 'moveTabRight')
  await expect(page.getByRole('tab')).toHaveText(['Two', 'One', 'Three'])
  for (const [command, other, expected] of [
    ['moveBeside', 'thr', ['Two', 'Three|One']],
    ['swapWith', 'two', ['One', 'Three|Two']],
  ] as const) {
    await press(page, command)
    await page.keyboard.type(`${other}\n`)
    await expect.poll(() => layoutOf(box)).toEqual(expected)
    await expect(keyboardOf(page, 'One')).toBeFocused()
  }
})

test('tabs are reordered, and panes moved and swapped, by drag', async ({ box, app: { page } }) => {
  for (const name of ['One', 'Two', 'Three']) await box.spawn('shell', '--name', name)
  type Part = ReturnType<typeof tab>
  const drag = async (from: Part, to: Part, across: number, down: number, expected: string[]) => {
    await from.hover()
    await page.mouse.down()
    const { x, y, width, height } = (await to.boundingBox())!
    await expect(async () => {
      await page.mouse.move(x + width * across + 1, y + height * down, { steps: 3 })
      await page.mouse.move(x + width * across, y + height * down)
      expect(await page.locator('[data-drop], [data-zone]').count()).toBe(1)
    }).toPass()
    await page.mouse.up()
    await expect.poll(() => layoutOf(box)).toEqual(expected)
    await expect(page.getByRole('tab')).toHaveText(expected.map((names) => names.split('|')[0]!))
  }
  await drag(tab(page, 'Three'), tab(page, 'One'), 0.2, 0.5, ['Three', 'One', 'Two'])
  await drag(row(page, 'Two'), pane(page, 'One'), 0.5, 0.1, ['Three', 'Two|One'])
  await drag(row(page, 'Three'), pane(page, 'One'), 0.5, 0.5, ['One', 'Two|Three'])
  await drag(header(page, 'Three'), tab(page, 'One'), 0.5, 0.5, ['One|Three', 'Two'])
  await drag(header(page, 'Three'), page.locator('.tab-bar-rest'), 0.5, 0.5, ['One', 'Two', 'Three'])
})
