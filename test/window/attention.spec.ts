import { expect } from '@playwright/test'
import { openInbox } from '../support/inbox-parts.ts'
import { agentIn, setState } from '../support/reporting-agent.ts'
import { IN_BROWSER, press, test } from '../support/window-fixtures.ts'
import { keyboardOf, pane, row, seriousFaults, tab } from '../support/window-parts.ts'

test('one key goes through the agents that wait, the blocked first and the longest wait first', async ({
  box,
  app: { page },
}) => {
  await box.spawn('shell', '--name', 'Here')
  for (const name of ['Finished', 'Asked late', 'Asked early']) await agentIn(box, name, 'working')
  await setState(box, 'Finished', 'done')
  for (const name of ['Asked early', 'Asked late']) await setState(box, name, 'blocked')
  await expect(tab(page, 'Finished')).toHaveAccessibleDescription('Finished')
  await expect(row(page, 'Finished')).toHaveAccessibleDescription(/Finished/)
  await expect(page).toHaveTitle(/^\(3\) Here/)

  for (const name of ['Asked early', 'Asked late', 'Finished', 'Asked early']) {
    await press(page, 'nextWaiting')
    await expect(keyboardOf(page, name)).toBeFocused()
    if (name === 'Finished') await expect(tab(page, name)).toHaveAccessibleDescription('Idle')
  }
  for (const name of ['Asked early', 'Asked late']) await setState(box, name, 'working')
  await expect(page).toHaveTitle(/^Asked early/)
  await press(page, 'nextWaiting')
  await expect(page.getByText('No agent is waiting')).toBeVisible()
})

test('a turn that ends in sight is seen, and one behind a zoomed pane is not', async ({ box, app: { page } }) => {
  await agentIn(box, 'Agent', 'working')
  await box.spawn('shell', '--split', 'Agent', '--name', 'Beside')
  await setState(box, 'Agent', 'idle')
  await expect(pane(page, 'Agent').locator('header')).toContainText('Idle')

  await row(page, 'Beside').click()
  await press(page, 'zoomPane')
  await expect(pane(page, 'Agent')).toBeHidden()
  await expect(keyboardOf(page, 'Beside')).toBeFocused()
  for (const state of ['working', 'done']) await setState(box, 'Agent', state)
  await page.reload()
  await expect(row(page, 'Agent')).toHaveAccessibleDescription(/Finished/)
  await expect(keyboardOf(page, 'Beside')).toBeFocused()
  await press(page, 'zoomPane')
  await expect(pane(page, 'Agent').locator('header')).toContainText('Idle')
})

test(
  "a browser's notification comes only for a pane out of sight, and its click goes there",
  IN_BROWSER,
  async ({ box, app: { page } }) => {
    // A headless Chromium shows none, so this stands for the browser's own class.
    await page.addInitScript(() => {
      const shown = ((window as any).shown = new Set())
      ;(window as any).Notification = class extends EventTarget {
        static permission = 'granted'
        title: string
        constructor(title: string) {
          super()
          this.title = title
          shown.add(this)
        }
        close = () => shown.delete(this)
      }
    })
    await page.reload()
    await expect(page.getByRole('main')).toBeVisible()
    const titles = () => page.evaluate(() => [...(window as any).shown].map(({ title }) => title))
    await agentIn(box, 'In sight', 'blocked')
    await agentIn(box, 'Hidden', 'blocked')
    await expect.poll(titles).toEqual(['Hidden'])
    await page.evaluate(() => [...(window as any).shown][0].dispatchEvent(new Event('click')))
    await expect(keyboardOf(page, 'Hidden')).toBeFocused()
    await setState(box, 'Hidden', 'working')
    await expect.poll(titles).toEqual([])
  },
)

test('a key that is doubled, or still held from a dialog, does not answer the agent', async ({
  box,
  app: { page },
}) => {
  await box.spawn('shell', '--name', 'Here')
  await agentIn(box, 'Asks', 'blocked')
  await expect(tab(page, 'Asks')).toHaveAccessibleDescription('Needs you')
  await openInbox(page)
  await page.keyboard.down('Enter')
  await expect(keyboardOf(page, 'Asks')).toBeFocused()
  await page.keyboard.down('Enter')
  await page.keyboard.up('Enter')
  await page.keyboard.type('after')

  await openInbox(page)
  // Made together, so that they are a doubled key however slow the machine is.
  const enters = await page.evaluateHandle(() =>
    [1, 2].map(() => new KeyboardEvent('keydown', { key: 'Enter', keyCode: 13, bubbles: true, cancelable: true })),
  )
  for (const index of [0, 1]) {
    await enters.evaluate((events, at) => document.activeElement!.dispatchEvent(events[at]!), index)
    await expect(keyboardOf(page, 'Asks')).toBeFocused()
  }
  await page.keyboard.type(' both')
  await box.waitForText('Asks', 'both')
  expect(await box.screen('Asks')).toBe('blocked\nafter both')
})

test('a failed turn is shown as failed, with its error, and Retry prompts the agent', async ({
  box,
  app: { page },
}) => {
  await box.spawn('shell', '--name', 'Here')
  const report = String.raw`printf '\033]7501;state=%s:app=codex\007'`
  const turns = ['idle', `working error:msg=${btoa('Overloaded <b>529')}`, 'working', 'error']
  box.script('codex', ['stty -echo', ...turns.map((states) => `${report} ${states}; read -r prompt`)].join('\n'))
  await box.spawn('codex', '--name', 'Broken', '--prompt', 'Begin')
  await expect(tab(page, 'Broken')).toHaveAccessibleDescription('Failed')
  await expect(row(page, 'Broken')).toHaveAccessibleDescription(/Failed.*Overloaded <b>529/)
  await expect(page.getByText('1 failed')).toBeVisible()
  await press(page, 'nextWaiting')
  await expect(pane(page, 'Broken').getByRole('status')).toHaveText('The turn failed: Overloaded <b>529')
  await expect(page).toHaveTitle(/^\(1\) Broken/)
  await expect(tab(page, 'Broken')).toHaveAccessibleDescription('Failed')
  await expect(page.getByRole('button', { name: 'Retry', exact: true })).toBeVisible()
  await press(page, 'retry')
  await expect(tab(page, 'Broken')).toHaveAccessibleDescription('Working')
  await expect(page).toHaveTitle(/^Broken/)

  await box.json(['send', 'Broken', '--raw', '\r'])
  await expect(page).toHaveTitle(/^\(1\) Broken/)
  await pane(page, 'Broken').getByRole('button', { name: 'Dismiss' }).click()
  await expect(page).toHaveTitle(/^Broken/)
})

test('a prompt that was not taken is shown, and can be copied, sent or discarded', async ({ box, app: { page } }) => {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  box.script('codex', 'exit 3')
  for (const name of ['Sent', 'Dropped']) await box.run(['spawn', 'codex', '--name', name, '--prompt', 'working'])
  const bar = page.getByRole('group', { name: 'Unsent prompt' })
  await tab(page, 'Dropped').click()
  await expect(bar).toContainText(/^working.*code 3/)
  expect(await seriousFaults(page)).toEqual([])
  await bar.getByRole('button', { name: 'Copy' }).click()
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('working')
  await bar.getByRole('button', { name: 'Discard' }).click()
  await expect(bar).toBeHidden()

  await agentIn(box, 'Mended', 'idle')
  await expect(tab(page, 'Sent')).toHaveAccessibleDescription('Not sent')
  await press(page, 'nextWaiting')
  await press(page, 'retry')
  await expect(tab(page, 'Sent')).toHaveAccessibleDescription('Working')
  await expect(bar).toBeHidden()
})

test('a pane says what its agent is running without, until that is dismissed', async ({ box, app: { page } }) => {
  box.script('codex', 'case "$*" in *mcp_servers*) exit 1;; esac; cat')
  await box.spawn('codex')
  const notice = page.getByText("would not start with Callsign's MCP server")
  await expect(notice).toBeVisible()
  await page.getByRole('button', { name: 'Dismiss' }).click()
  await expect(notice).toBeHidden()
})
