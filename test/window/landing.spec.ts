import { expect, type Page } from '@playwright/test'
import { existsSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { checkRun, GitHub } from '../support/github.ts'
import { agentIn, setState } from '../support/reporting-agent.ts'
import { Checkout } from '../support/repository.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { press, test } from '../support/window-fixtures.ts'
import { keyboardOf, pane, seriousFaultsInBothThemes } from '../support/window-parts.ts'

const dialog = (page: Page) => page.getByRole('dialog')
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const message = (page: Page) => page.getByRole('textbox', { name: 'Commit message' })
const task = (page: Page, branch: string) => page.getByRole('listitem', { name: branch, exact: true })

async function taskWithShell(box: Sandbox, page: Page) {
  const tree = new Checkout(box, (await box.spawn('shell', '--worktree', 'feat', '--name', 'Task')).cwd)
  await expect(pane(page, 'Task')).toContainText('feat')
  return tree
}

async function submit(page: Page, name: string) {
  await expect(button(page, name)).toBeEnabled()
  await page.keyboard.press('ControlOrMeta+Enter')
}

test("a commit shows its files and its hook's output, and keeps the message until it is made", async ({
  box,
  app: { page },
}) => {
  const repo = Checkout.init(box)
  const tree = await taskWithShell(box, page)
  repo.hook('pre-commit', String.raw`printf '10%%\r\033[31m<b>lint\033[0m failed\n'; exit 1`)
  tree.write({ '<i>new': 'one\n', 'README.md': 'one\n' })
  await box.whileStalled(async () => {
    await press(page, 'commit')
    await page.keyboard.type('Add it\n')
  })
  await expect(message(page)).toHaveValue('Add it\n')
  await expect(dialog(page).getByRole('listitem')).toHaveText(['New<i>new+1', 'ChangedREADME.md−2'])
  await page.keyboard.type('\n# Why')
  await submit(page, 'Commit 2 Files')
  await expect(page.getByRole('log', { name: 'Output' })).toHaveText('<b>lint failed')
  await expect(page.getByRole('alert')).toHaveText('Git did not make the commit.')
  expect(await seriousFaultsInBothThemes(page)).toEqual([])

  await page.keyboard.press('Escape')
  await expect(keyboardOf(page, 'Task')).toBeFocused()

  // A slow hook goes on without the dialog, and its failure is still told.
  repo.hook('pre-commit', 'until [ -e ~/go ]; do sleep 0.05; done; echo too slow; exit 1')
  await press(page, 'commit')
  await submit(page, 'Commit 2 Files')
  await button(page, 'Hide').click()
  await expect(keyboardOf(page, 'Task')).toBeFocused()
  box.write('home/go', '')
  await expect(page.getByRole('alert')).toContainText('too slow')

  repo.hook('pre-commit', 'echo lint passed')
  await press(page, 'commit')
  await submit(page, 'Commit 2 Files')
  await expect(button(page, 'Done')).toBeFocused()
  await expect(page.getByRole('log', { name: 'Output' })).toHaveText('lint passed')
  expect([tree.git('log', '-1', '--format=%B'), tree.git('status', '--short')]).toEqual(['Add it\n\n# Why', ''])
})

test("a finish waits for the agent, spares the user's own file, and is undone with its pane", async ({
  box,
  app: { page },
}) => {
  const repo = Checkout.init(box)
  const [before, tree] = [repo.git('rev-parse', 'HEAD'), await repo.worktree('feat')]
  tree.commit({ first: 'work' })
  tree.write({ second: 'work', '.env': 'KEY=1' })
  renameSync(join(tree.path, 'first'), join(tree.path, 'moved'))
  repo.write({ second: 'mine' })
  await agentIn(box, 'Add login', 'working', '--cwd', tree.path)
  await expect(pane(page, 'Add login')).toContainText('feat')
  await press(page, 'finish')
  await expect(dialog(page)).toContainText('“Add login” is still at work in feat')
  await expect(dialog(page).getByRole('listitem')).toHaveText(['ClosesAdd login', 'Saves.env'])
  await expect(dialog(page)).toContainText('1 commit, and 2 files not committed yet.')
  await expect(button(page, 'Merge')).toBeDisabled()
  await setState(box, 'Add login', 'idle')
  await submit(page, 'Merge')
  await expect(page.getByRole('alert')).toContainText('would overwrite 1 file of your own')
  await expect(page.getByRole('list', { name: 'Files' })).toHaveText('second')
  expect(await seriousFaultsInBothThemes(page)).toEqual([])

  rmSync(join(repo.path, 'second'))
  await page.getByRole('radio', { name: 'Squash' }).check()
  await submit(page, 'Squash and Merge')
  await expect(page.getByRole('alert')).toContainText('Merged feat into main')
  expect([repo.git('log', '--format=%s', `${before}..`), existsSync(tree.path)]).toEqual(['Add login', false])
  await press(page, 'focusNotice')
  await page.keyboard.press('Enter')
  await expect(keyboardOf(page, 'Add login')).toBeFocused()
  expect([repo.git('rev-parse', 'HEAD'), tree.read('.env')]).toEqual([before, 'KEY=1'])
  await press(page, 'finish')
  await expect(page.getByRole('radio', { name: 'Squash' })).toBeChecked()
})

test('a conflict lists its files, and Enter hands them to a new agent, or to the one that is there', async ({
  box,
  app: { page },
}) => {
  const repo = Checkout.init(box)
  const tree = await taskWithShell(box, page)
  const report = String.raw`printf '\033]7501;state=%s:app=codex\007'`
  box.script('codex', `${report} idle\nwhile read -r line; do ${report} working; echo "$line" >> ~/heard; done`)
  tree.commit({ 'README.md': 'ours' })
  repo.commit({ 'README.md': 'theirs' })
  await press(page, 'finish')
  await expect(button(page, 'Merge')).toBeEnabled()
  await page.keyboard.down('Enter')
  await expect(page.getByRole('alert')).toHaveText('It conflicts with main in 1 file, so nothing was changed.')
  await expect(dialog(page).getByRole('listitem')).toHaveText(['README.md'])
  await expect(button(page, 'Hand to a New Codex')).toBeFocused()
  // The Enter that asked for the merge is still held, and hands nothing over.
  await page.keyboard.down('Enter')
  await page.keyboard.up('Enter')
  await expect(button(page, 'Hand to a New Codex')).toBeEnabled()
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  await page.keyboard.press('Enter')
  const home = new Checkout(box, box.home)
  const prompts = () =>
    existsSync(join(box.home, 'heard')) ? home.read('heard').match(/- README.md[^]*?merge main/g) : []
  await expect.poll(prompts).toHaveLength(1)

  const agent = (await box.list()).panes.find(({ kind }) => kind === 'codex')!
  expect(agent.cwd).toBe(tree.path)
  await box.call('close', { target: agent.id })
  await box.spawn('codex', '--name', 'Author', '--cwd', tree.path)
  await expect(keyboardOf(page, 'Task')).toBeFocused()
  await press(page, 'finish')
  await submit(page, 'Merge')
  await expect(button(page, 'Hand to Codex')).toBeFocused()
  await page.keyboard.press('Enter')
  await expect.poll(prompts).toHaveLength(2)
})

test("a pull request is opened with the user's words, and its header link follows the checks", async ({
  box,
  app: { page },
}) => {
  const repo = Checkout.init(box)
  const hub = new GitHub(repo)
  const tree = await taskWithShell(box, page)
  tree.commit({ work: 'work' }, 'Add work')
  repo.commit({ other: 'work' })
  tree.git('merge', '--no-edit', 'main')
  await press(page, 'finish')
  await expect(dialog(page)).toContainText('2 commits.')
  await expect(button(page, 'Merge')).toBeFocused()
  // A branch that was never pushed is nothing to ask GitHub about.
  expect(hub.calls).toEqual([])
  await page.getByRole('radio', { name: 'Pull request' }).check()
  await expect(page.getByLabel('Title')).toHaveValue('Add work')
  await page.getByLabel('Description').fill('For the shop')
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  await submit(page, 'Push and Open')
  await expect(dialog(page).getByRole('link', { name: 'Pull request #1, open' })).toBeVisible()
  expect(hub.pulls).toMatchObject([{ title: 'Add work', body: 'For the shop' }])

  hub.set(1, { statusCheckRollup: [checkRun('lint', 'FAILURE'), checkRun('test', 'SUCCESS')] })
  await page.keyboard.press('Enter')
  const link = pane(page, 'Task').getByRole('link', { name: '#1, open, 1 of 2 checks failed: lint' })
  await expect(link).toHaveAttribute('href', /\/pull\/1$/, { timeout: 60_000 })
  await press(page, 'finish')
  await expect(button(page, 'Push and Update')).toBeEnabled()
})

test('the list follows its tasks, and clears the merged ones that hold no work, with undo', async ({
  box,
  app: { page },
}) => {
  const repo = Checkout.init(box)
  const trees: Record<string, Checkout> = {}
  for (const name of ['merged', 'squashed', 'edited', 'busy', 'fresh']) {
    trees[name] = await repo.worktree(name)
    if (name !== 'fresh') trees[name].commit({ [name]: 'work\n' })
  }
  trees['edited']!.write({ late: 'work\n' })
  trees['squashed']!.write({ '.env': 'KEY=1' })
  await box.spawn('shell', '--cwd', trees['merged']!.path, '--name', 'Task')
  await agentIn(box, 'Agent', 'working', '--cwd', trees['busy']!.path)
  await expect(pane(page, 'Task')).toContainText('merged')
  await press(page, 'worktrees')
  await expect(task(page, 'merged').getByRole('button', { name: 'Go To' })).toBeFocused()
  await expect(task(page, 'squashed')).toContainText('1 commit, +1')
  await expect(task(page, 'busy')).toContainText('AgentWorking')
  await expect(button(page, 'Clear Merged')).toBeDisabled()

  repo.git('merge', '--no-edit', 'merged', 'edited', 'busy')
  repo.git('merge', '--squash', 'squashed')
  repo.git('commit', '-m', 'Squashed')
  await expect(task(page, 'edited')).toContainText('Merged, then changed')
  await expect(button(page, 'Clear Merged (4)')).toBeEnabled()
  await button(page, 'Clear Merged (4)').dblclick()
  await expect(dialog(page).getByRole('status')).toHaveText('This closes 1 pane: Task.')
  await button(page, 'Cancel').click()
  await button(page, 'Clear Merged (4)').press('Enter')
  await expect(dialog(page).getByRole('status')).toHaveText('This closes 1 pane: Task.')
  await page.keyboard.press('Enter')
  await expect(dialog(page).getByRole('status')).toHaveText(/^Cleared 2 .*edited: .*not committed.*busy: An agent/)
  await expect(task(page, 'squashed')).toContainText('Finished, and merged into main')
  expect(repo.branches()).toEqual(['busy', 'edited', 'fresh', 'main'])
  expect(await seriousFaultsInBothThemes(page)).toEqual([])

  const listedTwice = await page.evaluateHandle(() => {
    const seen = { twice: false }
    const look = () => (seen.twice ||= document.querySelectorAll('li[aria-label=squashed]').length > 1)
    new MutationObserver(look).observe(document.querySelector('[role=dialog]')!, { childList: true, subtree: true })
    return seen
  })
  await button(page, 'Undo Clear').press('Enter')
  await expect(dialog(page).getByRole('status')).toHaveText('Brought back 2 tasks.')
  await expect(task(page, 'merged').getByRole('button', { name: 'Go To' })).toBeFocused()
  await expect(task(page, 'squashed').getByRole('button', { name: 'Finish…' })).toBeVisible()
  expect(await listedTwice.jsonValue()).toEqual({ twice: false })

  // The arrows keep to an action, and the keyboard keeps to a task through its finish.
  for (const key of ['ArrowLeft', 'ArrowLeft', 'ArrowDown', 'Enter']) await page.keyboard.press(key)
  await expect(page.getByRole('heading', { name: 'Finish squashed' })).toBeVisible()
  await submit(page, 'Merge')
  await expect(task(page, 'squashed').getByRole('button', { name: 'Undo Finish' })).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(task(page, 'squashed').getByRole('button', { name: 'Open…' })).toBeFocused()
})
