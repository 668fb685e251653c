import { expect, type Page } from '@playwright/test'
import { existsSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { write } from '../support/agent-stores.ts'
import { Checkout } from '../support/repository.ts'
import { press, test } from '../support/window-fixtures.ts'
import { header, keyboardOf, pane, row, seriousFaultsInBothThemes, typeLine } from '../support/window-parts.ts'

const sidebar = (page: Page) => page.getByRole('navigation')
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })

test('the launcher makes a worktree, runs the set-up that was agreed to, and its changed lines show', async ({
  box,
  app: { page },
}) => {
  const repo = Checkout.init(box)
  repo.git('branch', 'release')
  repo.commit({ '.worktreesetup': 'echo "<set> $((6 * 7))"', later: 'later' })
  await page.getByRole('radio', { name: 'Shell' }).check()
  await page.getByLabel('Folder').fill('~/shop')
  await page.getByLabel('Call it').fill('Login')
  await page.getByLabel('Worktree', { exact: true }).fill('main/login')
  await expect(page.getByText('echo "<set>')).toBeVisible()
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('cannot stand beside "main"')

  await page.getByLabel('Worktree', { exact: true }).fill('feat/login')
  await page.getByLabel('New branch from').fill('release')
  await page.getByRole('checkbox').check()
  await button(page, 'Open Shell').click()
  await expect(pane(page, 'Login')).toContainText(/<set> 42.*has finished.*\$/)
  expect(existsSync(join(box.home, 'shop.worktrees/feat-login/later'))).toBe(false)
  await typeLine(page, 'seq 5 > README.md')
  for (const place of [pane(page, 'Login').locator('header'), sidebar(page)])
    await expect(place).toContainText('feat/login+5−3')

  await box.spawn('shell', '--name', 'Main')
  repo.write({ draft: 'one\n' })
  await expect(sidebar(page)).toHaveText(/^shopmain\+1Login.*feat\/login\+5−3Main/)

  // A second task, begun from the first one's pane, is made from the main checkout.
  repo.write({ '.worktreeinclude': '.env', '.env': 'KEY=1' })
  new Checkout(box, join(box.home, 'shop.worktrees/feat-login')).commit({ first: 'of the first task' })
  await press(page, 'newTab')
  await expect(page.getByLabel('Folder')).toHaveValue('~/shop.worktrees/feat-login')
  await page.getByLabel('Worktree', { exact: true }).fill('second')
  await expect(page.getByLabel('New branch from')).toHaveValue('release')
  await page.getByLabel('New branch from').fill('')
  await expect(page.getByText('Starts from main, in a new worktree of ~/shop', { exact: true })).toBeVisible()
  await page.keyboard.press('Enter')
  await expect(keyboardOf(page, 'second')).toBeFocused()
  const second = new Checkout(box, join(box.home, 'shop.worktrees/second'))
  expect([second.git('rev-parse', 'HEAD'), second.read('.env')]).toEqual([repo.git('rev-parse', 'main'), 'KEY=1'])
})

test('in the folder field, Tab goes on from a whole path, and Esc closes the list before the launcher', async ({
  box,
  app: { page },
}) => {
  box.folder('home/shop-two')
  await box.spawn('shell', '--name', 'Main')
  await expect(pane(page, 'Main')).toBeVisible()
  await press(page, 'newTab')
  const [folder, list] = [page.getByLabel('Folder'), page.getByRole('listbox', { name: 'Suggestions' })]
  await folder.fill(box.project)
  await expect(list.getByRole('option')).toHaveText(['~/shop', '~/shop-two'])
  await page.keyboard.press('Tab')
  await expect(page.getByLabel('Call it')).toBeFocused()
  await expect(folder).toHaveValue(box.project)

  await folder.fill('~/sho')
  await expect(list).toBeVisible()
  await page.keyboard.press('Escape')
  await expect(list).toBeHidden()
  await page.keyboard.press('Tab')
  await expect(page.getByLabel('Call it')).toBeFocused()
  await page.keyboard.press('Escape')
  await expect(page.getByRole('dialog')).toBeHidden()
})

test('a folder that has moved is located, from its pane or from history', async ({ box, app: { page } }) => {
  box.silentAgent('claude')
  const before = box.folder('home/before')
  const { id } = await box.spawn('shell', '--cwd', before, '--name', 'Job', '--', 'pwd')
  await box.waitForState(id, 'exited')
  write.claude(box, { said: ['the job', 'done'], cwd: before })
  renameSync(before, join(box.home, 'after'))
  await box.run(['start', id])
  const locate = async () => {
    await expect(page.getByRole('dialog').getByLabel('Folder')).toBeFocused()
    await page.getByRole('dialog').getByLabel('Folder').fill('~/after')
    await page.keyboard.press('Enter')
  }
  await button(page, 'Retry or Locate…').click()
  await locate()
  await expect(pane(page, 'Job')).toContainText(join(box.home, 'after'))

  await press(page, 'searchHistory')
  await page.keyboard.type('the job')
  await page.getByRole('option', { name: 'the job' }).click()
  await button(page, 'Resume').click()
  await locate()
  await expect(keyboardOf(page, 'the job')).toBeFocused()
  await expect(pane(page, 'the job').locator('header')).toContainText('~/after')
})

test('removal shows what is at stake, and Undo brings it back', async ({ box, app: { page } }) => {
  Checkout.init(box)
  const tree = new Checkout(box, (await box.spawn('shell', '--worktree', 'feat', '--name', 'Task')).cwd)
  await box.spawn('shell', '--cwd', tree.path, '--split', 'Task', '--name', 'Tests')
  await box.json(['focus', 'Task'])
  tree.write({ '<b>draft': 'work' })
  await header(page, 'Task').click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Remove Worktree…' }).click()
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([
    'Pane to closeTask',
    'Pane to closeTests',
    'Untracked<b>draft',
  ])
  await button(page, 'Save and Remove').click()
  await expect(page.getByRole('alert')).toContainText('Its work is saved')
  await expect(page.getByRole('tab')).toHaveCount(0)
  expect(existsSync(tree.path)).toBe(false)
  await button(page, 'Undo').click()
  await expect(keyboardOf(page, 'Task')).toBeFocused()
  expect([tree.read('<b>draft'), (await box.list()).tabs.map(({ paneIds }) => paneIds.length)]).toEqual(['work', [2]])

  // With no pane left, the list is still there to restore it from, or to be rid of it.
  await box.json(['worktree', 'remove', 'feat', '--force'])
  await expect(page.getByRole('tab')).toHaveCount(0)
  await press(page, 'worktrees')
  await expect(button(page, 'Restore')).toBeVisible()
  await button(page, 'Forget…').click()
  await button(page, 'Delete').click()
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([/^main/])
})

test('the list removes a worktree with no pane, but not work that came after it looked', async ({
  box,
  app: { page },
}) => {
  const tree = await Checkout.init(box).worktree('idle')
  await box.spawn('shell', '--name', 'Main')
  await expect(sidebar(page)).toContainText('main')
  await press(page, 'worktrees')
  await page.getByRole('listitem', { name: 'idle' }).getByRole('button', { name: 'Remove…' }).click()
  await expect(page.getByText('with all its commits')).toBeVisible()
  tree.write({ late: 'work' })
  await button(page, 'Remove').click()
  await expect(page.getByText('has changed, so nothing was removed')).toBeVisible()
  await button(page, 'Save and Remove').click()
  await button(page, 'Restore').click()
  await page.getByRole('listitem', { name: 'idle' }).getByRole('button', { name: 'Open…' }).click()
  await expect(page.getByLabel('Folder')).toHaveValue('~/shop.worktrees/idle')
  expect(tree.read('late')).toBe('work')
})

test('a gone worktree is marked, and made again from its pane or from history', async ({ box, app: { page } }) => {
  box.silentAgent('claude')
  const tree = await Checkout.init(box).worktree('feat')
  const { id } = await box.spawn('shell', '--cwd', tree.path, '--name', 'Job', '--', 'ls')
  await box.waitForState(id, 'exited')
  write.claude(box, { said: ['the job', 'done'], cwd: tree.path })
  // Git can say whose folder it is only while that is there.
  await expect.poll(() => box.show(id)).toMatchObject({ worktree: { branch: 'feat' } })
  rmSync(tree.path, { recursive: true })
  await expect(sidebar(page)).toContainText('featgone')
  await button(page, 'Recreate Worktree').click()
  await expect(button(page, 'Start again')).toBeVisible()
  await expect(sidebar(page)).not.toContainText('gone')

  await box.json(['worktree', 'remove', 'feat'])
  await press(page, 'searchHistory')
  await page.getByRole('option', { name: 'the job' }).click()
  await button(page, 'Resume').click()
  await button(page, 'Recreate and Resume').click()
  await expect(keyboardOf(page, 'the job')).toBeFocused()
  await expect(row(page, 'the job')).toHaveAccessibleDescription(/feat$/)
})

test("the launcher follows a pane's provisional folder to the real one, unless a folder has been typed", async ({
  box,
  app: { page },
}) => {
  // Like the real Codex, it gives its id in its title, and it has a conversation only once that is saved.
  box.script('codex', String.raw`while read -r id; do printf '\033]0;%s\007' "$id"; done`)
  const folder = page.getByLabel('Folder')
  for (const [name, typed] of [
    ['Followed', undefined],
    ['Typed', '~/mine'],
  ] as const) {
    const { id } = await box.spawn('codex', '--name', name)
    await row(page, name).click()
    await press(page, 'splitRight')
    await expect(folder).toHaveValue('~/shop')
    if (typed) await folder.fill(typed)
    expect(await box.show(id)).toMatchObject({ cwd: box.project, cwdProvisional: true })

    const real = box.folder(`home/${name}`)
    const { sessionId } = write.codex(box, { said: ['the job', 'done'], cwd: real })
    await box.json(['send', id, `${sessionId}\r`, '--raw'])
    await expect(page.locator('header').getByText(`~/${name}`)).toBeVisible()
    await expect(folder).toHaveValue(typed ?? `~/${name}`)
    await page.keyboard.press('Escape')
    expect((await box.show(id)).cwdProvisional).toBeUndefined()
  }
})

test('axe finds no serious fault in worktrees in either theme', async ({ box, app: { page } }) => {
  Checkout.init(box).commit({ '.worktreesetup': 'npm ci' })
  new Checkout(box, (await box.spawn('shell', '--worktree', 'feat')).cwd).write({ 'README.md': 'changed' })
  await expect(sidebar(page)).toContainText('+1−3')
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  await press(page, 'worktrees')
  await button(page, 'Remove…').click()
  await expect(button(page, 'Save and Remove')).toBeEnabled()
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  await button(page, 'Keep it').click()
  await button(page, 'Open…').first().click()
  await page.getByLabel('Worktree', { exact: true }).fill('new')
  await expect(page.getByRole('checkbox')).toBeVisible()
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
})
