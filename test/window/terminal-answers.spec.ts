import { expect } from '@playwright/test'
import { agentAsking } from '../support/reporting-agent.ts'
import { press, test } from '../support/window-fixtures.ts'
import { keyboardOf, row } from '../support/window-parts.ts'

test('the commands allow, deny and interrupt act on an agent in a terminal', async ({ box, app: { page } }) => {
  const { id } = await agentAsking(box, 'Asks', 'make', 'git push', 'rm -r build')
  // The sidebar's row and the pane's header are drawn from the same state as the commands act on.
  const untilAsked = async (command: string) => {
    await expect.poll(async () => (await box.show(id)).asking?.text).toContain(command)
    await box.call('rename', { target: id, name: command })
    await expect(page.getByRole('region', { name: command })).toBeVisible()
  }
  await untilAsked('make')
  await press(page, 'allow')
  await untilAsked('git push')
  await press(page, 'deny')
  await untilAsked('rm -r build')
  await press(page, 'palette')
  await page.getByRole('combobox').fill('Interrupt Turn')
  await page.keyboard.press('Enter')
  expect(await box.waitForState(id, 'idle')).toMatchObject({ lastTurn: { outcome: 'interrupted' } })
  expect(await box.screen(id)).toContain('allowed make\ndenied git push\ndenied rm -r build')
})

test('allow and deny do nothing from the row of an agent that is out of sight', async ({ box, app: { page } }) => {
  await box.spawn('shell', '--name', 'Here')
  await agentAsking(box, 'Asks', 'rm -r build')
  await expect(page.getByRole('button', { name: 'Asks' })).toHaveAttribute('title', /rm -r build/)
  await row(page, 'Asks').focus()
  await press(page, 'allow')
  await page.keyboard.press('Enter')
  await expect(keyboardOf(page, 'Asks')).toBeFocused()
  await press(page, 'deny')
  await box.waitForState('Asks', 'idle')
  expect(await box.screen('Asks')).toContain('denied rm -r build')
})
