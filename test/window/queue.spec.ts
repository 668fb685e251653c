import { expect, type Page } from '@playwright/test'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { chatThat, heardBy } from '../support/asking-agent.ts'
import { button, composer } from '../support/chat-parts.ts'
import { promptedAgent } from '../support/prompted-agent.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { press, test } from '../support/window-fixtures.ts'
import { keyboardOf, pane, seriousFaultsInBothThemes, tab, typeLine } from '../support/window-parts.ts'

const prompts = (page: Page) => page.getByRole('list', { name: 'Queued prompts' }).getByRole('listitem')
const editor = (page: Page) => page.getByRole('textbox', { name: 'Queued prompt' })
const standing = (page: Page) => page.getByRole('group', { name: 'Queue' }).getByRole('status').first()
const act = (page: Page, text: string, name: string) =>
  prompts(page).filter({ hasText: text }).getByRole('button', { name }).press('Enter')

async function atWork(box: Sandbox, name: string, ...queued: string[]) {
  const agent = await promptedAgent(box, name)
  await box.call('send', { target: name, text: 'first' })
  for (const text of queued) await box.call('send', { target: name, text, queue: true })
  return agent
}

test('a follow-up is queued, changed and resumed by keyboard, and its terminal is never resized', async ({
  box,
  app: { page },
}) => {
  await page.setViewportSize({ width: 800, height: 500 })
  const agent = await atWork(box, 'Auth')
  await expect(keyboardOf(page, 'Auth')).toBeFocused()
  const screenSize = () => pane(page, 'Auth').locator('.pane-screen').boundingBox()
  const before = await screenSize()
  for (const text of ['add a <b>test</b>', 'commit', 'push']) {
    await press(page, 'queue')
    await typeLine(page, text)
    await expect(keyboardOf(page, 'Auth')).toBeFocused()
  }
  await agent.endTurn('error')
  await box.waitForState('Auth', 'idle')
  await box.call('dismiss', { target: 'Auth' })
  await expect(button(page, 'Queue: 3 paused')).toHaveAccessibleDescription(/^Paused. The last turn failed/)
  await expect.poll(screenSize).toEqual(before)

  await press(page, 'queue')
  await expect(prompts(page)).toHaveText(['add a <b>test</b>', 'commit', 'push'])
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  await act(page, 'commit', 'Move Down')
  await expect(prompts(page)).toHaveText([/test/, 'push', 'commit'])
  await expect(prompts(page).last().getByRole('button', { name: 'Move Down' })).toBeFocused()
  await act(page, 'commit', 'Edit')
  await typeLine(page, ' it all')
  await expect(prompts(page)).toHaveText([/test/, 'push', 'commit it all'])
  await act(page, 'push', 'Remove')
  await expect(prompts(page)).toHaveText([/test/, 'commit it all'])
  await page.keyboard.press('Escape')
  await button(page, 'Undo').click()
  await expect.poll(async () => (await box.show('Auth')).queued?.[1]?.text).toBe('push')

  await press(page, 'closePane')
  await expect(page.getByRole('dialog')).toContainText('has 3 queued prompts')
  await button(page, 'Keep it open').click()
  await button(page, 'Queue: 3 paused').click()
  await button(page, 'Resume').press('Enter')
  for (let turn = 0; turn < 3; turn++) await agent.endTurn()
  expect(agent.prompts()).toEqual(['first', 'add a <b>test</b>', 'push', 'commit it all'])
})

test('a doubled Enter in a prompt does not reach the terminal under it', async ({ box, app: { page } }) => {
  await atWork(box, 'Auth')
  await expect(keyboardOf(page, 'Auth')).toBeFocused()
  await page.keyboard.type('half')
  for (const command of ['queue', 'broadcast'] as const) {
    await press(page, command)
    // Made beforehand, so that it is a doubled key however slow the machine is.
    const second = await page.evaluateHandle(
      () => new KeyboardEvent('keydown', { key: 'Enter', keyCode: 13, bubbles: true, cancelable: true }),
    )
    await typeLine(page, 'later')
    await expect(keyboardOf(page, 'Auth')).toBeFocused()
    await second.evaluate((event) => document.activeElement!.dispatchEvent(event))
    await page.keyboard.type(command)
  }
  await box.waitForText('Auth', 'broadcast')
  expect(await box.screen('Auth')).toContain('halfqueuebroadcast')
})

test('a follow-up that is taken after its dialog was closed leaves the next dialog open', async ({
  box,
  app: { page },
}) => {
  await atWork(box, 'Auth')
  await expect(keyboardOf(page, 'Auth')).toBeFocused()
  await press(page, 'queue')
  await box.whileStalled(async () => {
    await typeLine(page, 'later')
    await page.keyboard.press('Escape')
    await press(page, 'broadcast')
  })
  await typeLine(page, 'last')
  await expect(button(page, 'Queue: 2 queued')).toBeVisible()
})

test('an edit holds its prompt through a closed dialog and a reload, and outlasts the prompt', async ({
  box,
  app: { page },
}) => {
  const agent = await atWork(box, 'Auth', 'second', 'third')
  await expect(keyboardOf(page, 'Auth')).toBeFocused()
  await press(page, 'queue')
  await act(page, 'second', 'Edit')
  await page.keyboard.type(', and more')
  await button(page, 'Close Dialog').click()
  await page.reload()
  await expect(keyboardOf(page, 'Auth')).toBeFocused()
  await press(page, 'queue')
  await act(page, 'third', 'Move Up')
  await expect(prompts(page).first()).toHaveText('third')
  await agent.endTurn()
  await agent.endTurn()
  await expect(standing(page)).toHaveText('Waiting. The next prompt is being edited.')

  await box.call('queueRemove', { target: 'Auth', item: '1' })
  await expect(editor(page)).toHaveValue('second, and more')
  await button(page, 'Queue This').click()
  await expect.poll(agent.prompts).toEqual(['first', 'third', 'second, and more'])
})

test("a chat's composer queues, and Esc in an edit does not interrupt the turn", async ({ box, app: { page } }) => {
  await chatThat(box, 'Talk', [{ until: 'go' }])
  await tab(page, 'Talk').click()
  await composer(page).fill('second')
  await page.keyboard.press('Alt+Enter')
  await expect(prompts(page)).toHaveText(['second'])
  await composer(page).fill('third')
  await button(page, 'Queue').click()
  await expect(prompts(page)).toHaveText(['second', 'third'])
  await act(page, 'second', 'Edit')
  await page.keyboard.type(' thoughts')
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  await page.keyboard.press('Escape')
  await expect(editor(page)).toBeHidden()
  writeFileSync(join(box.project, 'go'), '')
  await expect(prompts(page)).toHaveText(['third'])
  expect(heardBy(box, 'Talk')).toEqual(['second'])
  await page.reload()
  await expect(prompts(page)).toHaveText(['third'])
  await expect(composer(page)).toHaveValue('')
})

test('one prompt goes to the ticked agents, and is kept for the one that it fails for', async ({
  box,
  app: { page },
}) => {
  await page.setViewportSize({ width: 800, height: 500 })
  const [busy, idle, drafting] = [
    await atWork(box, 'Busy'),
    await promptedAgent(box, 'Resting'),
    await promptedAgent(box, 'Drafting'),
  ]
  await box.spawn('shell', '--name', 'Shell')
  await box.call('send', { target: 'Drafting', text: 'half', raw: true })
  await tab(page, 'Busy').click()
  await expect(keyboardOf(page, 'Busy')).toBeFocused()
  await press(page, 'broadcast')
  await page.keyboard.type('rebase')
  const dialog = page.getByRole('dialog')
  const ticked = dialog.locator('label:has(:checked)')
  await expect(dialog.locator('label')).toHaveText([/All agents/, /^Busy/, /^Resting/, /^Drafting/])
  await expect(ticked).toHaveText([/^Busy/])
  for (const key of ['Tab', 'Space', 'Enter']) await page.keyboard.press(key)

  await expect(dialog.getByRole('alert')).toContainText('“Drafting” has text in its input box')
  await expect(dialog.locator('label')).toHaveText([/All/, 'BusyQueued', 'RestingSent', 'DraftingNot sent'])
  await expect(ticked).toHaveText([/^Drafting/])
  await expect(dialog.getByRole('textbox', { name: 'Prompt' })).toHaveValue('rebase')
  await expect(button(page, 'Send to 1 Agent')).toBeInViewport()
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  expect([busy, idle, drafting].map((agent) => agent.prompts())).toEqual([['first'], ['rebase'], []])

  await box.call('send', { target: 'Drafting', text: '\r', raw: true })
  await drafting.endTurn()
  await box.waitForState('Drafting', 'idle')
  await page.keyboard.press('Enter')
  await expect(dialog).toBeHidden()
  await busy.endTurn()
  await expect
    .poll(() => [busy, idle, drafting].map((agent) => agent.prompts()))
    .toEqual([['first', 'rebase'], ['rebase'], ['half', 'rebase']])
})
