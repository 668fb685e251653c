import { expect } from '@playwright/test'
import { connectMcp } from '../support/mcp.ts'
import { test } from '../support/window-fixtures.ts'
import { keyboardOf, pane, tab } from '../support/window-parts.ts'

test('focus and zoom from the command line move the window that was used last, and no other', async ({ app, box }) => {
  await box.spawn('shell', '--name', 'Home')
  await box.spawn('shell', '--name', 'Left')
  await box.spawn('shell', '--name', 'Right', '--split', 'Left')
  const other = await app.newWindow()
  await expect(pane(other, 'Home')).toContainText('$')
  const { page } = app
  await pane(page, 'Home').click()
  await page.keyboard.type('here')
  await box.waitForText('Home', 'here')

  await box.json(['focus', 'Right'])
  await expect(keyboardOf(page, 'Right')).toBeFocused()
  await box.json(['zoom', 'Left'])
  await expect(pane(page, 'Right')).toBeHidden()
  await expect(keyboardOf(page, 'Left')).toBeFocused()
  await box.json(['zoom', 'Left', '--off'])
  await expect(pane(page, 'Right')).toBeVisible()
  await expect(tab(other, 'Home')).toHaveAttribute('aria-selected', 'true')
})

test("an agent's new panes open beside it, and a person typing there loses no key", async ({ app: { page }, box }) => {
  const lead = await box.spawn('shell', '--name', 'Lead', '--', 'cat')
  await expect(keyboardOf(page, 'Lead')).toBeFocused()
  await using mcp = await connectMcp(box, lead.id)
  const opening = (async () => {
    for (const name of ['One', 'Two', 'Three', 'Four']) await mcp.use('spawn', { kind: 'shell', name })
  })()
  const text = 'abcdefghijklmnopqrstuvwxyz'.repeat(4)
  await page.keyboard.type(text, { delay: 3 })
  await opening
  await expect(pane(page, 'Four')).toBeVisible()
  await expect(keyboardOf(page, 'Lead')).toBeFocused()
  await expect.poll(() => box.screen('Lead')).toBe(text)
})

test("send leaves a person's half-typed command alone, and a pager's keys are no draft", async ({
  app: { page },
  box,
}) => {
  await box.spawn('shell', '--name', 'Shell')
  await expect(pane(page, 'Shell')).toContainText('$')
  await page.keyboard.type('rm -r build')
  await box.waitForText('Shell', 'rm -r build')
  for (const text of ['echo hi', ''])
    expect(await box.refusal(['send', 'Shell', text])).toMatchObject({ code: 'DRAFT' })
  expect(await box.screen('Shell')).toBe('$ rm -r build')

  await page.keyboard.press('Control+c')
  await box.waitForText('Shell', '^\\$$')
  await box.json(['send', 'Shell', 'echo ready; read -s line; echo "got $line"'])
  await box.waitForText('Shell', '^ready')
  await page.keyboard.type('jjk')
  await box.json(['send', 'Shell', 'more'])
  await box.waitForText('Shell', 'got jjkmore')
})
