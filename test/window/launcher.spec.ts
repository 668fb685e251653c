import { expect, type Page } from '@playwright/test'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { write } from '../support/agent-stores.ts'
import { Checkout } from '../support/repository.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { IN_BOTH, IN_BROWSER, press, test } from '../support/window-fixtures.ts'
import { keyboardOf, pane, seriousFaultsInBothThemes, tab, typeLine } from '../support/window-parts.ts'

const prompt = (page: Page) => page.getByRole('textbox', { name: 'Prompt' })
const branch = (page: Page) => page.getByLabel('Worktree', { exact: true })
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })

/** A repository with a shell open in it, and two agents that say they are idle and repeat what they are told. */
async function inRepository(box: Sandbox, page: Page) {
  for (const [kind, app] of Object.entries({ claude: 'claude-code', codex: 'codex' })) {
    const report = (state: string) => String.raw`printf '\033]7501;state=${state}:app=${app}\007'`
    const hear = `while read -r line; do ${report('working')}; echo "heard: $line"; ${report('idle')}; done`
    box.script(kind, `for word; do echo "$word"; done | grep -e --model -e --permission; ${report('idle')}\n${hear}`)
  }
  box.write('data/settings.json', { naming: { generate: false } })
  const repo = Checkout.init(box)
  await box.spawn('shell', '--name', 'Main')
  await expect(keyboardOf(page, 'Main')).toBeFocused()
  return repo
}

test('a key, the prompt and Enter start a task in a new worktree, and the choices are remembered', async ({
  box,
  app: { page },
}) => {
  const repo = await inRepository(box, page)
  for (const name of ['release', 'fix-login-redirect']) repo.git('branch', name)
  await press(page, 'newTab')
  await page.keyboard.type('Fix the login')
  await page.keyboard.press('Shift+Enter')
  await page.keyboard.type('redirect')
  await expect(branch(page)).toHaveValue('fix-login-redirect-2')
  await page.getByRole('combobox', { name: 'Model' }).fill('my-model')
  await page.getByLabel('Permission mode').selectOption('Plan')
  await page.getByLabel('New branch from').fill('release')
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  await prompt(page).press('Enter')
  await expect(keyboardOf(page, 'Fix the login redirect')).toBeFocused()
  await expect(pane(page, 'Fix the login redirect')).toContainText(
    /permission-mode=plan.*model=my-model.*heard: .*Fix the login/,
  )
  expect((await box.show('Fix the login redirect')).worktree).toMatchObject({
    branch: 'fix-login-redirect-2',
    base: 'release',
  })

  await page.reload()
  await expect(pane(page, 'Fix the login redirect')).toBeVisible()
  await press(page, 'newTab')
  await expect(prompt(page)).toHaveValue('')
  await page.keyboard.type('Second')
  await expect(page.getByRole('combobox', { name: 'Model' })).toHaveValue('my-model')
  await expect(page.getByLabel('Permission mode')).toHaveValue('plan')
  await expect(page.getByLabel('New branch from')).toHaveValue('release')
  await page.getByRole('radio', { name: 'Codex' }).check()
  await expect(page.getByRole('combobox', { name: 'Model' })).toHaveValue('')
  await page.getByRole('switch', { name: 'For each task' }).uncheck()
  await page.getByLabel('Folder').fill('~/shop')
  await page.keyboard.press('Enter')
  await expect(keyboardOf(page, 'Second')).toBeFocused()

  await press(page, 'newTab')
  await typeLine(page, 'Third')
  await expect(keyboardOf(page, 'Third')).toBeFocused()
  expect(await box.show('Third')).toMatchObject({ kind: 'codex', cwd: repo.path })

  // One that is left to start by itself does not take the keyboard when it has.
  await press(page, 'newTab')
  await box.whileStalled(async () => {
    await typeLine(page, 'Fourth')
    await page.keyboard.press('Escape')
  })
  await expect(tab(page, 'Fourth')).toBeVisible()
  await box.waitForText('Fourth', 'heard')
  await expect(keyboardOf(page, 'Third')).toBeFocused()
})

test(
  'an Enter before the core or git has answered starts the same task',
  IN_BROWSER,
  async ({ box, app: { page } }) => {
    let held: (() => void)[] | undefined
    await page.routeWebSocket(/./, (window) => {
      const core = window.connectToServer()
      window.onMessage((json) =>
        held && /Options"/.test(String(json)) ? held.push(() => core.send(json)) : core.send(json),
      )
    })
    await page.reload()
    ;(await inRepository(box, page)).git('tag', 'add-invoices')
    held = []
    await press(page, 'newTab')
    await typeLine(page, 'Add invoices')
    await expect(page.getByRole('radio')).toHaveCount(0)
    for (const send of held) send()
    held = undefined
    await expect(keyboardOf(page, 'Add invoices')).toBeFocused()
    expect(await box.show('Add invoices')).toMatchObject({ kind: 'claude', worktree: { branch: 'add-invoices-2' } })
  },
)

test('a prompt outlasts Esc, a reload, a failure and a shell, and outside a repository needs no worktree', async ({
  box,
  app: { page },
}) => {
  const repo = await inRepository(box, page)
  await press(page, 'newTab')
  await page.keyboard.type('touch ran')
  await page.keyboard.press('Escape')
  await page.reload()
  await expect(keyboardOf(page, 'Main')).toBeFocused()
  await press(page, 'newTab')
  await branch(page).fill('not valid')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('cannot hold a space')
  await expect(prompt(page)).toHaveValue('touch ran')

  // The launcher has been closed by the time that this one fails.
  const release = join(box.root, 'release')
  repo.hook('reference-transaction', `until [ -e ${release} ]; do sleep 0.05; done; exit 1`)
  await branch(page).fill('refused')
  await page.keyboard.press('Enter')
  await page.keyboard.press('Escape')
  await expect(keyboardOf(page, 'Main')).toBeFocused()
  box.write('release', '')
  await expect(page.getByRole('alert')).toContainText('The prompt is back in the launcher')
  await press(page, 'newTab')
  await expect(prompt(page)).toHaveValue('touch ran')

  await page.getByRole('radio', { name: 'Shell' }).check()
  await page.keyboard.press('Enter')
  await expect(keyboardOf(page, 'shop')).toBeFocused()
  await typeLine(page, 'echo $((6 * 7))')
  await expect(pane(page, 'shop')).toContainText('42')
  expect(existsSync(join(box.project, 'ran'))).toBe(false)

  await press(page, 'newTab')
  await page.getByLabel('Folder').fill('~')
  await expect(branch(page)).toBeHidden()
  await page.keyboard.press('Enter')
  await expect(keyboardOf(page, 'touch ran')).toBeFocused()
  expect(await box.show('touch ran')).toMatchObject({ kind: 'claude', cwd: box.home })
})

test(
  'the first run offers a project from history, and another is found by browsing',
  IN_BOTH,
  async ({ box, app: { page } }) => {
    Checkout.init(box, box.folder('home/code/blog'))
    write.claude(box, { said: ['hello', 'hi'], cwd: box.project })
    const folder = page.getByRole('combobox', { name: 'Folder' })
    await expect(folder).toHaveValue('~/shop')
    await expect(prompt(page)).toBeFocused()

    await button(page, 'Browse…').press('Enter')
    const browser = page.getByRole('dialog', { name: 'Choose a folder' })
    await expect(browser.getByRole('option')).toHaveText(['..'])
    await page.keyboard.press('Backspace')
    await typeLine(page, 'cod')
    await expect(browser.getByRole('option')).toHaveText(['..', 'blogRepository'])
    expect(await seriousFaultsInBothThemes(page)).toEqual([])
    for (const key of ['ArrowUp', 'Enter', 'Enter']) await page.keyboard.press(key)
    await expect(folder).toHaveValue('~/code/blog')
    await expect(folder).toBeFocused()
    await page.keyboard.press('Enter')
    await expect(keyboardOf(page, 'blog')).toBeFocused()
  },
)

test('ticked agents are compared side by side, one is kept, and Undo brings the others back', async ({
  box,
  app: { page },
}) => {
  await inRepository(box, page)
  await press(page, 'newTab')
  await page.keyboard.type('Speed up')
  await page.getByRole('switch', { name: 'Compare' }).press('Space')
  await page.getByRole('checkbox', { name: 'Codex' }).press('Space')
  await button(page, 'Add Another Codex').press('Enter')
  await page.getByLabel('Model of Codex 2').fill('other')
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  await page.keyboard.press('Enter')
  const names = ['Claude Code', 'Codex 1', 'Codex 2'].map((agent) => `${agent}: Speed up`)
  const [first, kept, last] = names as [string, string, string]
  await expect(keyboardOf(page, first)).toBeFocused()
  for (const name of names) await expect(pane(page, name)).toContainText(/heard: .*Speed up/)
  await expect(pane(page, last)).toContainText('--model=other')
  const widths = await Promise.all(names.map(async (name) => (await pane(page, name).boundingBox())!.width))
  expect(Math.max(...widths) - Math.min(...widths)).toBeLessThan(3)

  const others = await Promise.all([first, last].map(async (name) => new Checkout(box, (await box.show(name)).cwd)))
  for (const other of others) other.write({ draft: 'work' })
  await box.call('close', { target: last })
  await pane(page, kept).getByRole('button', { name: 'Keep this one' }).dblclick({ delay: 50 })
  const dialog = page.getByRole('dialog', { name: 'Keep only speed-up-codex-1?' })
  await expect(dialog.getByRole('listitem')).toHaveText([
    /^speed-up-claudeCloses 1 pane. Saves 1 /,
    /^speed-up-codex-2Saves 1 /,
  ])
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  // The first has gone by the time that the second is found to have changed.
  others[1]!.write({ late: 'work' })
  await button(page, 'Remove the Others').click()
  await expect(dialog).toContainText('has changed')
  await button(page, 'Remove the Other').click()
  await expect(dialog).toBeHidden()
  await expect(page.getByRole('alert')).toContainText('speed-up-claude and speed-up-codex-2. Their work is saved.')
  expect(others.map(({ path }) => existsSync(path))).toEqual([false, false])
  await expect(button(page, 'Keep this one')).toBeHidden()

  await button(page, 'Undo').click()
  await expect(keyboardOf(page, first)).toBeFocused()
  await expect(page.locator('.pane-title')).toHaveText([first, kept])
  expect([others[0]!.read('draft'), others[1]!.read('late')]).toEqual(['work', 'work'])
  await expect(button(page, 'Keep this one')).toHaveCount(2)
})

test("one key opens a shell in the pane's folder: beside it, or with no room there, below", async ({
  box,
  app: { page },
}) => {
  Checkout.init(box)
  await page.setViewportSize({ width: 800, height: 500 })
  const { cwd } = await box.spawn('shell', '--worktree', 'feat', '--name', 'Task')
  await expect(keyboardOf(page, 'Task')).toBeFocused()
  const shells = pane(page, 'feat')
  for (const index of [0, 1, 2]) {
    // What is typed before the shell has come is for the shell.
    await box.whileStalled(async () => {
      await press(page, 'shellBeside')
      await page.keyboard.type(`echo A${index} $((6*7))x`)
      for (const key of ['Backspace', 'Enter']) await page.keyboard.press(key)
    })
    await expect(shells.nth(index).getByRole('textbox')).toBeFocused()
    await expect(shells.nth(index)).toContainText(new RegExp(`A${index} 42(?!x)`))
  }
  const [task, beside, below] = await Promise.all(
    [pane(page, 'Task'), shells.nth(1), shells.last()].map((one) => one.boundingBox()),
  )
  expect([beside!.x > task!.x, below!.x, below!.y > beside!.y]).toEqual([true, beside!.x, true])
  expect(await box.screen('Task')).not.toContain('echo')
  expect((await box.list()).panes.map((one) => one.cwd)).toEqual(Array(4).fill(cwd))
})
