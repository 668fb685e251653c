import { expect } from '@playwright/test'
import { keyboardOf, pane, paste, typeLine } from '../support/window-parts.ts'
import { testWith } from './fixtures.ts'
import { claude } from './real-agents.ts'

testWith(claude)(
  "claude: typed in the window, it keeps the keyboard and gets an agent's Shift+Enter",
  async ({ rig, box, app: { page } }) => {
    const { id } = await box.spawn('shell')
    await expect(keyboardOf(page, 'shop')).toBeFocused()
    await box.waitForText(id, '^\\$')
    await typeLine(page, 'claude')
    await box.waitForState(id, 'idle')
    await expect(pane(page, 'shop').locator('header')).toContainText('Claude Code')
    await expect(keyboardOf(page, 'shop')).toBeFocused()

    await paste(page, 'shop', 'one line')
    await page.keyboard.press('Shift+Enter')
    await paste(page, 'shop', 'and another')
    await box.waitForText(id, 'and another')
    await page.keyboard.press('Enter')
    await expect.poll(() => rig.model.turnsWith('one line\nand another')).toHaveLength(1)
  },
)
