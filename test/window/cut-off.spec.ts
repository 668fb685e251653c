import { expect, type Page } from '@playwright/test'
import { agentIn } from '../support/reporting-agent.ts'
import { test } from '../support/window-fixtures.ts'
import { choose, pane, seriousFaultsInBothThemes } from '../support/window-parts.ts'

const notice = (page: Page) => page.locator('.notices-lasting').getByRole('status').filter({ hasText: 'cut off.' })

test('turns that were cut off are counted, and Continue All shows each that cannot go on', async ({ box, app }) => {
  const { page } = app
  for (const name of ['Migrate', 'Review']) await agentIn(box, name, 'working')
  await agentIn(box, 'Resting', 'idle')
  await box.restart()
  await expect(notice(page)).toContainText('2 turns were cut off.')
  await notice(page).getByRole('button', { name: 'Dismiss' }).click()
  await expect(notice(page)).toBeHidden()

  // These agents save no conversation, so there is nothing to take up.
  await choose(page, 'Continue All')
  await expect(notice(page)).toContainText('Migrate was never saved by its agent')
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  await notice(page).getByRole('button', { name: 'Migrate' }).click()
  await expect(pane(page, 'Migrate')).toBeVisible()

  await box.call('close', { target: 'Migrate' })
  await expect(notice(page)).toContainText('1 turn was cut off.')
  await expect(notice(page)).not.toContainText('Migrate')
  await box.call('close', { target: 'Review' })
  await expect(notice(page)).toBeHidden()
})

test('a window says when the host has died, though no turn was cut off', async ({ box, app: { page } }) => {
  await box.spawn('shell', '--name', 'Notes')
  await expect(pane(page, 'Notes')).toBeVisible()
  await box.endHost('SIGKILL')
  const news = page.getByRole('alert').filter({ hasText: 'held your panes has died' })
  await news.getByRole('button', { name: 'Dismiss' }).click()
  await expect(news).toBeHidden()
})
