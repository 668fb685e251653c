import { expect } from '@playwright/test'
import { test } from '../support/window-fixtures.ts'
import { pane } from '../support/window-parts.ts'

test('the launcher offers an agent from the settings, and opens it', async ({ box, app: { page } }) => {
  box.silentAgent('aider')
  box.write('data/settings.json', { agents: { aider: { label: 'Aider', args: ['-v'] } } })
  await page.reload()
  await page.getByRole('radio', { name: 'Aider' }).check()
  await page.getByLabel('Call it').fill('Pairing')
  await page.getByRole('button', { name: 'Open Aider' }).click()
  await expect(pane(page, 'Pairing')).toContainText('aider started with: -v')
})
