import { expect, type Page } from '@playwright/test'
import { write } from '../support/agent-stores.ts'
import { stateUsage } from '../support/claude-usage.ts'
import { Checkout } from '../support/repository.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { press, test } from '../support/window-fixtures.ts'
import { choose, header, keyboardOf, pane, seriousFaultsInBothThemes } from '../support/window-parts.ts'

const meter = (page: Page, name: string) => pane(page, name).getByRole('button', { name: /^Usage: / })
const details = (page: Page) => page.getByRole('dialog', { name: 'Usage' })

/** A Claude Code with a saved conversation. Returns what has it state that one's figures. */
async function claudeIn(box: Sandbox, name: string, ...options: string[]) {
  const idle = String.raw`printf '\033]7501;state=idle:app=claude-code\007'`
  box.script('claude', `${idle}\necho "launch $CALLSIGN_LAUNCH."\nexec cat`)
  const { id, pid, cwd } = await box.spawn('claude', '--name', name, ...options)
  await box.waitForText(id, String.raw`launch \w+\.`)
  const [, launch = ''] = /launch (\w+)/.exec(await box.screen(id))!
  const { sessionId } = write.claude(box, { said: ['Mend it', 'Done'], cwd })
  const event = { session_id: sessionId, hook_event_name: 'SessionStart' }
  await box.call('report', { launch, payload: { pid, entrypoint: 'cli', event } })
  return (figures: Parameters<typeof stateUsage>[2][string]) => stateUsage(box, launch, { [sessionId]: figures })
}

test('the header warns in words and shapes, leaves a narrow pane its name, and opens by keyboard', async ({
  box,
  app: { page },
}) => {
  const name = 'Mend the login'
  const state = await claudeIn(box, name)
  state({ tokens: 84_000, usd: 1.2 })
  const shown = meter(page, name).locator('.usage-shown')
  await expect(shown).toHaveText('claude-opus-5-6$1.2042%')
  await expect(meter(page, name).locator('svg')).toHaveCount(0)

  const resetsAt = new Date(Date.now() + 3_600_000).toISOString()
  const rateLimits = [
    { kind: 'five_hour', percentUsed: 99, resetsAt: '2020-01-01T00:00:00.000Z' },
    { kind: 'seven_day', percentUsed: 85, resetsAt },
  ]
  state({ tokens: 180_000, usd: 3, rateLimits })
  await expect(meter(page, name)).toHaveAccessibleName(
    'Usage: claude-opus-5-6, $3.00, context nearly full at 90%, Weekly limit 85% used',
  )

  await expect(keyboardOf(page, name)).toBeFocused()
  await choose(page, 'Show Usage')
  await expect(details(page)).toBeFocused()
  await expect(details(page).getByRole('definition')).toHaveText([
    'claude-opus-5-6',
    '180,000 of 200,000 tokens',
    '$3.00',
    /^85% used, resets /,
  ])
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  await page.keyboard.press('Escape')
  await expect(details(page)).toBeHidden()
  await expect(keyboardOf(page, name)).toBeFocused()

  await box.spawn('shell', '--split', name)
  await box.spawn('shell', '--split', name)
  await expect(shown.getByText('claude-opus-5-6')).toBeHidden()
  await expect(meter(page, name).locator('svg:visible')).toHaveCount(1)
  expect(await header(page, name).evaluate((title) => title.scrollWidth - title.clientWidth)).toBe(0)
  await meter(page, name).click()
  await expect(details(page)).toBeInViewport({ ratio: 1 })
})

test("a task's cost has its closed conversations, says what it lacks, and is not the next task's", async ({
  box,
  app: { page },
}) => {
  Checkout.init(box)
  const costs = async () => (await box.call('worktreeList', { cwd: box.project })).worktrees.map(({ cost }) => cost)
  ;(await claudeIn(box, 'First', '--worktree', 'feat'))({ usd: 1.5 })
  const tree = new Checkout(box, (await box.show('First')).cwd)
  ;(await claudeIn(box, 'Second', '--cwd', `${tree.path}/src`))({ usd: 2 })
  ;(await claudeIn(box, 'Elsewhere'))({ usd: 40 })
  await expect.poll(costs).toEqual([undefined, { usd: 3.5, conversations: 2, unstated: 0 }])
  await box.call('close', { target: 'Second' })
  write.codex(box, { said: ['Review it', 'Fine'], cwd: tree.path })
  await box.history()
  tree.commit({ 'new.txt': 'new\n' })

  await box.call('focus', { target: 'First', reveal: true })
  await expect(keyboardOf(page, 'First')).toBeFocused()
  await press(page, 'worktrees')
  await expect(page.getByRole('listitem', { name: 'feat', exact: true })).toContainText('$3.50+')
  await page.keyboard.press('Escape')
  await expect(keyboardOf(page, 'First')).toBeFocused()
  await press(page, 'finish')
  await expect(page.getByRole('dialog')).toContainText(
    'It has cost at least $3.50. The cost of 1 of its 3 conversations is not stated in full.',
  )
  await page.keyboard.press('Escape')

  const { cost } = await box.json(['worktree', 'finish', 'feat', '--force'])
  expect(cost).toEqual({ usd: 3.5, conversations: 3, unstated: 1 })
  expect(await box.spawn('shell', '--worktree', 'feat')).toMatchObject({ cwd: tree.path })
  expect(await costs()).toEqual([undefined, undefined])
})
