import { expect } from '@playwright/test'
import { openShell, rowsOf } from '../support/terminal-parts.ts'
import { test } from '../support/window-fixtures.ts'

test("a window's terminal gets through runaway counts, and logs nothing for bytes that make no sense", async ({
  box,
  app: { page },
}) => {
  const logged: string[] = []
  page.on('console', (message) => logged.push(message.text()))
  const odd = String.raw`a\033[2000000000b\033[2000000000S\033[2000000000^\033[é\033[H`
  await openShell(box, page, 'Odd', `read -r go; printf '${odd}usable'; sleep 600`)
  await page.keyboard.press('Enter')
  await expect(rowsOf(page, 'Odd').first()).toHaveText('usable')
  expect(logged.filter((text) => text.includes('xterm'))).toEqual([])
})
