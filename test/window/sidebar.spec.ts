import { expect, type Page } from '@playwright/test'
import { agentIn, setState } from '../support/reporting-agent.ts'
import { Checkout } from '../support/repository.ts'
import { IN_BOTH, press, test } from '../support/window-fixtures.ts'
import { editor, groupRow, keyboardOf, row, seriousFaultsInBothThemes, tab } from '../support/window-parts.ts'

const pinned = (page: Page) => page.getByRole('group', { name: 'Waiting for you' }).getByRole('button')
const selected = (page: Page) => page.getByRole('treeitem', { selected: true })
/** Each row's name after a dash for each level below the first. */
const outline = (page: Page) =>
  page
    .getByRole('treeitem')
    .evaluateAll((rows) =>
      rows.map((one) => '-'.repeat(Number(one.ariaLevel) - 1) + one.querySelector('bdi')!.textContent),
    )
const keys = async (page: Page, ...pressed: string[]) => {
  for (const key of pressed) await page.keyboard.press(key)
}

test('the tree has projects, shared worktrees and workers, and is walked and folded by keyboard', async ({
  box,
  app: { page },
}) => {
  Checkout.init(box)
  const lead = await agentIn(box, 'Lead', 'idle')
  await box.json(['spawn', 'codex', '--name', 'Worker', '--worktree', 'alone'], { CALLSIGN_PANE: lead.id })
  const { cwd } = await box.spawn('shell', '--name', 'Task', '--worktree', 'shared')
  await box.spawn('shell', '--name', 'Server', '--cwd', cwd)
  await box.spawn('shell', '--name', 'Docs', '--cwd', box.folder('api'))
  const whole = ['shop', '-Lead', '--Worker', '-shared', '--Task', '--Server', 'api', '-Docs']
  await expect.poll(() => outline(page)).toEqual(whole)
  await expect(row(page, 'Worker')).toContainText('alone')
  await expect(row(page, 'Task')).toHaveText('Task')

  await press(page, 'toggleSidebar')
  await press(page, 'focusSidebar')
  await expect(row(page, 'Lead')).toBeFocused()
  await keys(page, 'ArrowRight', 'ArrowDown', 'ArrowLeft', 'Home', 'ArrowDown', 'ArrowLeft')
  await expect.poll(() => outline(page)).toEqual(['shop', '-Lead', '-shared', 'api', '-Docs'])
  await box.waitForState('Worker', 'idle')
  await setState(box, 'Worker', 'blocked')
  await expect(row(page, 'Lead').getByTitle('Needs you')).toBeVisible()
  await keys(page, 'ArrowLeft', 'Enter')
  await expect(groupRow(page, 'shop')).toHaveAccessibleDescription(/4 panes folded, most pressing: Needs you/)
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  await keys(page, 'd', 'Enter')
  await expect(keyboardOf(page, 'Docs')).toBeFocused()

  // A folded pane is shown for as long as it is the current one.
  await press(page, 'nextWaiting')
  await expect(row(page, 'Worker')).toHaveAttribute('aria-current', 'true')
  await press(page, 'lastTab')
  await expect.poll(() => outline(page)).toEqual(['shop', 'api', '-Docs'])
})

test(
  'a click folds a project and leaves the keyboard, and the fold is kept',
  IN_BOTH,
  async ({ box, app: { page } }) => {
    await box.spawn('shell', '--name', 'Here')
    await expect(keyboardOf(page, 'Here')).toBeFocused()
    await groupRow(page, 'shop').click()
    await expect(row(page, 'Here')).toBeHidden()
    await expect(keyboardOf(page, 'Here')).toBeFocused()
    await page.evaluate(() => sessionStorage.clear())
    await page.reload()
    await expect(keyboardOf(page, 'Here')).toBeFocused()
    await expect(groupRow(page, 'shop')).toHaveAttribute('aria-current', 'true')
    await expect(groupRow(page, 'shop')).toHaveAttribute('aria-expanded', 'false')
  },
)

test('what waits is pinned, moves nothing under the pointer, and is counted', async ({ box, app: { page } }) => {
  await box.spawn('shell', '--name', 'Here')
  for (const name of ['Done', 'Asks', 'Last']) await agentIn(box, name, 'working')
  await row(page, 'Last').hover()
  const before = await row(page, 'Last').boundingBox()
  await setState(box, 'Done', 'done')
  await expect(pinned(page)).toHaveText([/^Done/])
  await setState(box, 'Asks', 'blocked')
  await expect(pinned(page)).toHaveText([/^Asks/, /^Done/])
  expect(await row(page, 'Last').boundingBox()).toEqual(before)
  await expect(page.locator('.row:hover')).toHaveAccessibleName('Last')

  await pinned(page).last().click()
  await expect(keyboardOf(page, 'Done')).toBeFocused()
  await expect(row(page, 'Done')).toHaveAccessibleDescription(/Idle/)
  await setState(box, 'Last', 'blocked')
  await expect(pinned(page)).toHaveText([/^Asks/, /^Done/, /^Last/])
  await tab(page, 'Here').click()
  await expect(pinned(page)).toHaveText([/^Asks/, /^Last/])

  await press(page, 'focusSidebar')
  await keys(page, 'Shift+Tab', 'ArrowDown', 'F2')
  await expect(editor(page)).toHaveValue('Last')
  await keys(page, 'Escape')
  await page.getByRole('button', { name: '2 need you' }).click()
  await expect(page.getByRole('dialog')).toContainText('Asks')
})

test('questions are pinned ahead of failures, as in the inbox', async ({ box, app: { page } }) => {
  await box.spawn('shell', '--name', 'Here')
  await agentIn(box, 'Broke', 'working')
  await setState(box, 'Broke', 'error')
  await agentIn(box, 'Asks', 'blocked')
  await expect(pinned(page)).toHaveText([/^Asks/, /^Broke/])
})

test('agents are selected by pointer and by keyboard for one prompt, and shells never are', async ({
  box,
  app: { page },
}) => {
  await agentIn(box, 'One', 'idle')
  await box.spawn('shell', '--name', 'Shell')
  for (const name of ['Two', 'Three']) await agentIn(box, name, 'working')
  await row(page, 'Two').click({ modifiers: ['Shift'] })
  await expect(selected(page)).toHaveText(['One', 'Two'])
  for (const name of ['Three', 'One']) await row(page, name).click({ modifiers: ['ControlOrMeta'] })
  await expect(selected(page)).toHaveText(['Two', 'Three'])
  await expect(tab(page, 'One')).toHaveAttribute('aria-selected', 'true')
  await expect(page.getByRole('button', { name: 'Send to 2 Agents…' })).toBeVisible()
  expect(await seriousFaultsInBothThemes(page)).toEqual([])

  await keys(page, 'Escape', 'Home', 'Space')
  await expect(selected(page)).toHaveCount(3)
  await keys(page, 'Space', 'End', 'Shift+ArrowUp', 'Shift+ArrowUp')
  await expect(selected(page)).toHaveText(['Two', 'Three'])
  await keys(page, 'ControlOrMeta+Enter')
  await page.getByRole('textbox', { name: 'Prompt' }).fill('Run the tests')
  await keys(page, 'Enter')
  for (const name of ['Two', 'Three']) await expect(row(page, name).getByTitle('1 prompt queued')).toBeVisible()
  expect((await box.show('One')).queued).toBeUndefined()
})

test('tabs keep their width, the hidden ones are listed with their states, and digits go to them', async ({
  box,
  app: { page },
}) => {
  await page.setViewportSize({ width: 800, height: 500 })
  for (let count = 1; count <= 4; count++) await box.spawn('shell', '--name', `Task ${count}`)
  await agentIn(box, 'Stuck', 'blocked')
  const more = page.getByRole('button', { name: /more tabs$/ })
  await expect(more).toHaveAccessibleDescription('Needs you')
  expect((await tab(page, 'Task 1').boundingBox())!.width).toBeGreaterThan(135)
  await more.click()
  await expect(page.getByRole('menuitem')).toHaveText([/^Task 3/, /^Task 4/, /^Stuck.*Needs you/])
  await page.getByRole('menuitem', { name: 'Stuck' }).click()
  await expect(keyboardOf(page, 'Stuck')).toBeFocused()
  await expect(tab(page, 'Stuck')).toBeInViewport({ ratio: 0.99 })
  await expect(more).toHaveAccessibleDescription('Running')

  await press(page, 'tab2')
  await expect(keyboardOf(page, 'Task 2')).toBeFocused()
  await expect(tab(page, 'Task 2')).toBeInViewport({ ratio: 0.99 })
  await press(page, 'tab8')
  await expect(keyboardOf(page, 'Task 2')).toBeFocused()
  await press(page, 'lastTab')
  await expect(keyboardOf(page, 'Stuck')).toBeFocused()
})
