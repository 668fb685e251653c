import { expect } from '@playwright/test'
import { OTHER_VERSION, serveOtherVersion, VERSION } from '../support/other-version.ts'
import { IN_BOTH, IN_BROWSER, press, test } from '../support/window-fixtures.ts'
import { keyboardOf, pane, row, tab } from '../support/window-parts.ts'

test(
  "a reload keeps a window's own tab, focus and sidebar, whatever another has chosen since",
  IN_BOTH,
  async ({ box, app }) => {
    const { page } = app
    await box.spawn('shell', '--name', 'Left')
    await box.spawn('shell', '--name', 'Right', '--split', 'Left')
    await box.spawn('shell', '--name', 'Logs')
    const other = await app.newWindow()
    for (const name of ['Right', 'Logs']) await row(page, name).click()
    for (const name of ['Right', 'Left']) await row(other, name).click()
    await press(other, 'toggleSidebar')
    await expect(other.getByRole('navigation')).toBeHidden()

    await page.reload()
    await expect(keyboardOf(page, 'Logs')).toBeFocused()
    await expect(page.getByRole('navigation')).toBeVisible()
    await tab(page, 'Left').click()
    await expect(pane(page, 'Right')).toHaveAttribute('data-focused', 'true')
  },
)

test.describe('a page that reconnects to a core of another version', IN_BROWSER, () => {
  test("loads that core's page", async ({ box, app: { page } }) => {
    await box.spawn('shell', '--name', 'Kept')
    await box.stop()
    await serveOtherVersion(box)
    await expect(page.locator('script[src*="index-other"]')).toBeAttached()
    await expect(pane(page, 'Kept')).toContainText('$')
    await expect(page.getByRole('alert')).toBeHidden()
  })

  test('explains, and reloads no more, when a reload brings the same page', async ({ box, app: { page } }) => {
    let loads = 0
    page.on('request', (request) => request.isNavigationRequest() && loads++)
    await box.stop()
    await serveOtherVersion(box, { stalePage: true })
    await expect(page.getByText(`Callsign ${VERSION}, and the running core is ${OTHER_VERSION}`)).toBeVisible()
    expect(loads).toBe(1)
  })
})
