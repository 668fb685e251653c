import { expect, type Page } from '@playwright/test'
import { press } from './window-fixtures.ts'

export const inbox = (page: Page) => page.getByRole('dialog', { name: 'Inbox' })
export const inboxList = (page: Page) => inbox(page).getByRole('listbox', { name: 'Agents' })
export const inboxRow = (page: Page, name: string) => inboxList(page).getByRole('option', { name, exact: true })
export const inboxItem = (page: Page, name: string) => inbox(page).getByRole('article', { name, exact: true })
export const replyBox = (page: Page) => inbox(page).getByRole('textbox', { name: 'Reply', exact: true })

export async function openInbox(page: Page) {
  await press(page, 'overview')
  await expect(inboxList(page)).toBeFocused()
}

/** Presses the key that a button shows, once that button has been on screen long enough to work. */
export async function pressFor(page: Page, name: string) {
  const article = inbox(page).getByRole('article')
  const control = article.getByRole('button', { name, exact: true }).or(article.getByRole('checkbox', { name }))
  await expect(control).toBeEnabled()
  await page.keyboard.press((await control.getAttribute('aria-keyshortcuts'))!)
}
