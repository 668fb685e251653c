import { expect, type Page } from '@playwright/test'
import type { Sandbox } from './sandbox.ts'
import { keyboardOf, pane, tab } from './window-parts.ts'

export const rowsOf = (page: Page, name: string) => pane(page, name).locator('.xterm-rows > div')

export async function openShell(box: Sandbox, page: Page, name: string, script?: string) {
  await box.spawn('shell', '--name', name, ...(script ? ['--', 'sh', '-c', script] : []))
  await tab(page, name).click()
  await expect(keyboardOf(page, name)).toBeFocused()
}

/** Saves the file whole, as an editor would. */
export function writeSettings(box: Sandbox, values: object) {
  box.write('data/settings.json', values)
}
