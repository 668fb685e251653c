import { expect, type Locator, type Page } from '@playwright/test'
import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { ELECTRON } from '../support/desktop-app.ts'
import { ModelStandIn } from '../support/model/stand-in.ts'
import { Checkout } from '../support/repository.ts'
import { press, test as base } from '../support/window-fixtures.ts'
import { keyboardOf, pane, typeLine } from '../support/window-parts.ts'
import { READING_MS } from './fixtures.ts'
import { claude, codex, install } from './real-agents.ts'

const test = base.extend<{ model: ModelStandIn }>({
  // Before the app starts, which needs the agents' variables.
  model: [
    async ({ box }, use) => {
      const model = await new ModelStandIn().listen()
      for (const agent of [claude, codex]) install(agent, box, model.url)
      model.titles.title = { status: 400 }
      box.write('data/settings.json', {
        naming: { generate: false },
        agents: { claude: { args: ['--allowedTools=Bash'] } },
      })
      await use(model)
      model.close()
    },
    { auto: true },
  ],
})
test.use({ host: 'desktop' })
test.skip(!ELECTRON, 'It needs an Electron.')

/** Presses a key until the keyboard is there, as a person does. */
async function walkTo(page: Page, target: Locator, key = 'Tab') {
  await expect(target).toBeEnabled()
  for (let presses = 0; presses < 20 && !(await target.evaluate((it) => it === document.activeElement)); presses++)
    await page.keyboard.press(key)
  await expect(target).toBeFocused()
}

test('by keyboard alone, two agents get a task, one is reviewed and merged, and the other is removed and restored', async ({
  model,
  box,
  app: { page },
}) => {
  const { keyboard } = page
  const repo = Checkout.init(box)
  const writes = (text: string) => ({ command: `printf '${text}' > greet.js` })
  model.on('Say hello', writes(String.raw`const word = "hello"\nexport const greet = () => word\n`))
  model.on('Add a greeting', writes(String.raw`var word = "helo"\nexport const greet = () => word\n`))
  const { id: shell } = await box.spawn('shell', '--name', 'Home')
  await expect(keyboardOf(page, 'Home')).toBeFocused()

  await press(page, 'newTab')
  await expect(page.getByRole('textbox', { name: 'Prompt' })).toBeFocused()
  await keyboard.type('Add a greeting')
  await walkTo(page, page.getByRole('switch', { name: 'Compare' }))
  await keyboard.press('Space')
  await walkTo(page, page.getByRole('checkbox', { name: 'Codex' }))
  await keyboard.press('Space')
  await keyboard.press('Enter')

  const [kept, other] = ['Claude Code: Add a greeting', 'Codex: Add a greeting']
  await expect(keyboardOf(page, kept)).toBeFocused()
  // Codex asks before it runs the command.
  await box.waitForText(other, '[Ee]sc\\s+to\\s+cancel')
  await press(page, 'focusRight')
  await expect(keyboardOf(page, other)).toBeFocused()
  await sleep(READING_MS)
  await keyboard.press('Enter')
  await press(page, 'focusLeft')
  for (const name of [kept, other]) await expect(pane(page, name).locator('header')).toContainText('+2')
  const panes = await Promise.all([kept, other].map((name) => box.waitForState(name, 'idle')))
  const [keptTree, otherTree] = panes.map(({ cwd }) => new Checkout(box, cwd)) as [Checkout, Checkout]
  const [keptBranch, otherBranch] = panes.map(({ worktree }) => worktree!.branch!) as [string, string]
  await expect(keyboardOf(page, kept)).toBeFocused()

  await press(page, 'changes')
  const diff = page.getByRole('grid', { name: 'Diff' })
  await expect(diff).toContainText('var word')
  await expect(diff).toBeFocused()
  for (const [key, comment] of [
    ['n', 'Say hello, with const'],
    ['j', 'Keep this export'],
  ] as const) {
    await keyboard.press(key)
    await keyboard.press('c')
    await expect(page.getByRole('textbox', { name: 'Comment' })).toBeFocused()
    await typeLine(page, comment)
    await expect(diff).toBeFocused()
    await expect(diff).toContainText(comment)
    if (key === 'n') await keyboard.press('j')
  }
  await expect(page.getByRole('button', { name: /^Send 2 comments/ })).toBeEnabled()
  await keyboard.press('Control+Enter')
  await expect(diff).toContainText('const word = "hello"')
  await expect(diff).not.toContainText('Keep this export')
  expect(model.turnsWith('Say hello').map(({ prompt }) => prompt)).toEqual([
    expect.stringMatching(
      /greet\.js.*1[^]*var word = "helo"[^]*Say hello[^]*greet\.js.*2[^]*export const greet[^]*Keep this export/,
    ),
  ])
  await box.waitForState(kept, 'idle')

  await press(page, 'keepThis')
  await walkTo(page, page.getByRole('button', { name: 'Remove the Other' }))
  await keyboard.press('Enter')
  await expect(page.getByRole('dialog')).toBeHidden()
  expect(existsSync(otherTree.path)).toBe(false)

  await press(page, 'finish')
  await expect(page.getByRole('button', { name: 'Merge', exact: true })).toBeEnabled()
  await keyboard.press('Control+Enter')
  await expect(page.getByRole('alert')).toContainText(`Merged ${keptBranch} into main`)
  expect([repo.git('show', 'main:greet.js'), repo.git('status', '--porcelain')]).toEqual([
    'const word = "hello"\nexport const greet = () => word',
    '',
  ])
  expect(repo.git('log', '-1', '--format=%s')).toBe('Add a greeting')
  expect([existsSync(keptTree.path), repo.branches()]).toEqual([false, [otherBranch, 'main']])
  expect((await box.list()).panes.map(({ id }) => id)).toEqual([shell])
  expect((await box.history(keptBranch)).conversations).toMatchObject([{ name: { text: kept }, branch: keptBranch }])

  await press(page, 'worktrees')
  const removed = page.getByRole('listitem', { name: otherBranch })
  await walkTo(page, removed.getByRole('button', { name: 'Restore' }), 'ArrowDown')
  await keyboard.press('Enter')
  await expect(removed).toContainText(['+2'])
  expect(otherTree.read('greet.js')).toContain('var word = "helo"')
})
