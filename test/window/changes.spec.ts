import { expect, type Page } from '@playwright/test'
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { button } from '../support/chat-parts.ts'
import { setState } from '../support/reporting-agent.ts'
import { Checkout } from '../support/repository.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { writeSettings } from '../support/terminal-parts.ts'
import { press, test } from '../support/window-fixtures.ts'
import { keyboardOf, pane, row, seriousFaultsInBothThemes, tab, typeLine } from '../support/window-parts.ts'

const diff = (page: Page) => page.getByRole('grid', { name: 'Diff' })
const tree = (page: Page) => page.getByRole('tree', { name: 'Changed files' })
const cursor = (page: Page) => diff(page).locator('[data-cursor]')
const line = (page: Page, text: string) =>
  diff(page)
    .getByRole('row')
    .filter({ has: page.getByText(text, { exact: true }) })
const editor = (page: Page) => page.getByRole('textbox', { name: 'Comment' })
const comments = (page: Page) => diff(page).locator('.comment')
const numbered = (count: number, word = 'line') => Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`)

async function keys(page: Page, ...pressed: string[]) {
  for (const key of pressed) await page.keyboard.press(key)
}

/** A shell called Task, in a worktree whose base holds these files. */
async function startTask(box: Sandbox, page: Page, files: Record<string, string>) {
  Checkout.init(box).commit(files)
  const { cwd } = await box.spawn('shell', '--worktree', 'task', '--name', 'Task')
  await expect(keyboardOf(page, 'Task')).toBeFocused()
  return new Checkout(box, cwd)
}

async function openChanges(page: Page) {
  await press(page, 'changes')
  await expect(diff(page)).toBeFocused()
  await expect(cursor(page)).toBeVisible()
}

test('the counts outlast a commit and open the changes, where each kind of file shows as it should', async ({
  box,
  app: { page },
}) => {
  const task = await startTask(box, page, {
    'a.ts': 'const total = 1\n',
    gone: 'bye\n',
    old: 'same\n',
    'ends.txt': 'end\n',
  })
  task.commit({ 'a.ts': 'const total = 2\n' })
  task.git('mv', 'old', 'new')
  task.git('rm', 'gone')
  task.git('commit', '-m', 'Tidy')
  const counts = () => pane(page, 'Task').getByRole('button', { name: /^2 commits/ })
  await expect(counts()).toHaveText('2 commits, +1−2')
  await row(page, 'Task')
    .getByTitle(/^Show Changes: 2 commits/)
    .click()
  await expect(diff(page)).toBeFocused()
  await expect(diff(page).locator('.changed-word')).toHaveText(['1', '2'])
  await expect(diff(page).locator('.hljs-keyword')).toHaveText(['const', 'const'])
  await expect(diff(page).getByRole('rowheader')).toContainText(['a.ts', 'gone', 'old → new'])
  await expect(row(page, 'Changes in task')).toHaveAccessibleDescription(/^Changes, task, 2 commits/)
  await expect(pane(page, 'Changes in task').locator('.state-mark')).toHaveCount(0)

  await page.getByTitle('Only what has not been committed').click()
  await expect(page.getByText('Everything is committed.')).toBeVisible()
  await expect(diff(page)).toBeFocused()
  task.write({
    'data.bin': 'a\0b',
    'ends.txt': 'end\r\n',
    'odd <b>\u202e.txt': '<img src=x>\u200b',
    'yarn.lock': 'locked\n',
  })
  copyFileSync(join(import.meta.dirname, '../../resources/tray.png'), join(task.path, 'picture.png'))
  await expect(diff(page)).toContainText(
    /binary file.*endCRLF.*odd <b>⟨U\+202E⟩\.txt.*<img src=x>⟨U\+200B⟩No newline.*After, \d+ × \d+.*is generated/,
  )
  await keys(page, 'End', 'Enter')
  await expect(cursor(page)).toHaveText('locked')
  await keys(page, 's', '?')
  await expect(line(page, 'locked').getByRole('gridcell')).toHaveText(['', 'locked'])
  await expect(page.getByRole('group', { name: 'Keys' })).toContainText('Mark the file as viewed V')
  await keys(page, 'c')
  expect(await seriousFaultsInBothThemes(page)).toEqual([])

  const index = task.git('rev-parse', '--git-path', 'index')
  const intact = readFileSync(index)
  writeFileSync(index, 'broken')
  await keys(page, 'Escape', 'u')
  await expect(pane(page, 'Changes in task').getByRole('alert')).toContainText('index')
  writeFileSync(index, intact)
  await keys(page, 'u', 'u')
  await expect(page.getByText('8 files against main')).toBeVisible()
  await expect(pane(page, 'Changes in task').getByRole('alert')).toBeHidden()

  rmSync(task.path, { recursive: true })
  await expect(pane(page, 'Changes in task')).toContainText(`The worktree ${task.path} has gone.`)
})

test('the place, and a comment half typed, hold through edits, a change of tab and a reload', async ({
  box,
  app: { page },
}) => {
  const task = await startTask(box, page, { 'm.txt': '' })
  const lines = numbered(300)
  task.write({ 'm.txt': lines.join('') })
  await openChanges(page)
  await keys(page, 't', '/')
  await page.keyboard.type('line 150')
  await expect(page.getByRole('search', { name: 'Changes' })).toContainText('1 of 1')
  await keys(page, 'Escape', 'c')
  await page.keyboard.type('Half')
  const topOf = async () => (await editor(page).boundingBox())?.y
  const top = await topOf()

  task.write({
    'a.txt': numbered(50, 'above').join(''),
    'm.txt': [...numbered(40, 'new'), ...lines.toSpliced(146, 0, 'near\n')].join(''),
  })
  await expect(comments(page)).toContainText('Comment on line 191')
  await expect(page.getByText('2 files against main')).toBeVisible()
  await expect.poll(topOf).toBe(top)
  await page.keyboard.type(' typed')

  await box.spawn('shell', '--name', 'Other')
  await tab(page, 'Other').click()
  await expect(diff(page)).toBeHidden()
  task.write({ 'm.txt': lines.with(149, 'rewritten\n').join('') })
  await press(page, 'previousTab')
  await expect(comments(page)).toContainText('No longer in the diffline 150')
  await expect(editor(page)).toBeFocused()
  await expect(cursor(page)).toHaveText('rewritten')
  await expect(editor(page)).toBeInViewport()
  await page.keyboard.type(' on')
  await expect(editor(page)).toHaveValue('Half typed on')

  await page.reload()
  await expect(editor(page)).toHaveValue('Half typed on')
})

test('comments are made by key and by mouse, edited, deleted, and sent to the agent that is chosen', async ({
  box,
  app: { page },
}) => {
  const task = await startTask(box, page, { 'a.txt': 'was\n' })
  task.write({ 'a.txt': numbered(6).join('') })
  await openChanges(page)
  await keys(page, 'n')
  await expect(cursor(page)).toHaveText('was')
  await keys(page, 'c')
  await typeLine(page, 'Keep this')
  await expect(page.getByText('1 comment kept. No agent is open in this worktree.')).toBeVisible()
  await keys(page, 'j', 'j', 'Shift+J', 'c')
  await typeLine(page, 'Too long')
  await expect(page.getByText('2 comments kept.')).toBeVisible()
  await line(page, 'line 4').getByRole('img').hover()
  await page.mouse.down()
  await line(page, 'line 6').hover()
  await page.mouse.up()
  await typeLine(page, 'By mouse')
  await expect(comments(page)).toHaveText([
    'Comment on old line 1Keep this',
    'Comment on lines 1–2Too long',
    'Comment on lines 4–6By mouse',
  ])

  await keys(page, 'Shift+P', 'Enter')
  await typeLine(page, ', by far')
  await expect(cursor(page)).toContainText('Too long, by far')
  await keys(page, 'Shift+P', 'Delete')
  await expect(comments(page)).toHaveCount(2)
  await button(page, 'Undo').click()
  await expect(comments(page)).toHaveCount(3)

  // It reports as Codex does, and begins a turn once a paste has been entered.
  const agent = box.write(
    'agent.cjs',
    String.raw`const report = (state) => process.stdout.write('\x1b[?2004h\x1b]7501;state=' + state + ':app=codex\x07')
    let heard = ''
    process.stdin.setRawMode(true).setEncoding('utf8').on('data', (keys) => {
      if (keys === 'blocked\r') return report('blocked')
      if (!(heard += keys).endsWith('\x1b[201~\r')) return
      require('fs').writeFileSync('${box.root}/heard', heard)
      report('working')
    })
    report('idle')`,
  )
  box.script('codex', `[ -t 0 ] && exec node ${agent}`)
  for (const name of ['First', 'Second']) await box.spawn('codex', '--cwd', task.path, '--name', name)
  await row(page, 'Changes in task').click()
  await box.waitForState('First', 'idle')
  await setState(box, 'First', 'blocked')
  await button(page, 'Send 3 comments to First').dblclick()
  await expect(page.getByRole('alert')).toHaveText('“First” is waiting for an answer. Give that first.')
  await expect(diff(page)).toBeFocused()
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('Second')
  await expect(button(page, 'Send 3 comments to Second')).toBeVisible()
  await diff(page).press('ControlOrMeta+Enter')
  await expect(comments(page)).toHaveCount(0)
  await box.waitForState('Second', 'working')
  expect(readFileSync(join(box.root, 'heard'), 'utf8')).toMatch(
    /a\.txt:1-2.*line 1.line 2.*Too long, by far.*was.*Keep this.*a\.txt:4-6.*By mouse/s,
  )
})

test('by keyboard, a file is opened wider, copied from, edited, marked as viewed, discarded and brought back', async ({
  box,
  app: { page },
}) => {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  const command = box.script('edit', `echo "$@" > ${box.root}/edited`)
  writeSettings(box, { editor: { command, args: ['{file}', '{line}'], opensIn: 'window' } })
  const lines = numbered(100)
  const task = await startTask(box, page, { 'a.txt': lines.join('') })
  task.write({ 'a.txt': lines.with(49, 'changed\n').join(''), 'b.txt': 'new\n' })
  await page.setViewportSize({ width: 800, height: 500 })
  await openChanges(page)
  await expect(pane(page, 'Task')).toBeHidden()

  await expect(line(page, '46 unchanged lines')).toBeVisible()
  await keys(page, 'j', 'Enter')
  await expect(line(page, '26 unchanged lines')).toBeVisible()
  await keys(page, 'n', 'j', 'Shift+J')
  await press(page, 'copy')
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('changed\nline 51')
  await line(page, 'line 51')
    .getByText('line 51')
    .click({ position: { x: 4, y: 8 }, clickCount: 2 })
  await keys(page, 'ControlOrMeta+C')
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('line')
  await keys(page, 'o')
  await expect
    .poll(() => readFileSync(join(box.root, 'edited'), { encoding: 'utf8', flag: 'a+' }))
    .toBe(`${task.path}/a.txt 51\n`)

  await keys(page, 'v')
  await expect(page.getByText('1 of 2 files viewed')).toBeVisible()
  await expect(line(page, 'changed')).toBeHidden()
  await expect(cursor(page)).toContainText('b.txt')
  await keys(page, 'Shift+Delete')
  await expect(tree(page).getByRole('treeitem')).toHaveCount(1)
  expect(existsSync(join(task.path, 'b.txt'))).toBe(false)
  await expect(button(page, 'Undo')).toBeVisible()
  await press(page, 'focusNotice')
  await keys(page, 'Enter')
  await expect(cursor(page)).toContainText('b.txt')
  expect(task.read('b.txt')).toBe('new\n')
  await expect(page.getByText('Brought back')).toBeHidden()
  await box.whileStalled(() => keys(page, 'Shift+Delete', 'ControlOrMeta+Z'))
  await expect(page.getByText('Brought back the changes to b.txt.')).toBeVisible()
  await expect(cursor(page)).toContainText('b.txt')

  task.write({ 'a.txt': lines.with(49, 'changed again\n').join('') })
  await expect(page.getByText('2 files against main')).toBeVisible()
  await keys(page, 'Shift+Tab', 'ArrowUp', 'Enter', 'n')
  await expect(line(page, 'changed again')).toBeVisible()
  await press(page, 'changes')
  await expect(keyboardOf(page, 'Task')).toBeFocused()
  await expect(diff(page)).toBeVisible()

  // Keys that come before the pane does are its own, but for one that would discard a file unseen.
  await box.whileStalled(async () => {
    await press(page, 'changes')
    await keys(page, 'Shift+Delete', 'c', 'N', 'o')
  })
  await expect(editor(page)).toHaveValue('No')
  await keys(page, 'Enter')
  await expect(comments(page)).toHaveText(/No$/)
  expect([await box.screen('Task'), task.read('a.txt')]).toEqual([
    expect.not.stringContaining('cNo'),
    expect.stringContaining('changed again'),
  ])
})

test('the page stays small with a thousand files, 20,000 lines and a line of a megabyte', async ({
  box,
  app: { page },
}) => {
  const task = await startTask(box, page, { kept: '' })
  const many = Object.fromEntries(numbered(1000).map((text, index) => [`many/${1000 + index}.js`, text]))
  task.write({
    ...many,
    'huge.js': numbered(20_000, 'let huge =').join(''),
    'wide.txt': `${'word '.repeat(200_000)}END\n`,
  })
  await openChanges(page)
  const expectSmall = async () => expect(await pane(page, 'Changes in task').locator('*').count()).toBeLessThan(1500)
  await expect(line(page, 'line 1')).toBeVisible()
  await expect(page.getByText('1,002 files against main')).toBeVisible()
  await expectSmall()

  await keys(page, 'End')
  await expect(cursor(page)).toContainText(/This (diff is large|file is generated)/)
  await keys(page, 'Enter')
  await expect(button(page, 'Show 998,003 more characters')).toBeAttached()
  await keys(page, '[', '[', 'j')
  await expect(cursor(page)).toContainText('This diff is large.')
  await keys(page, 'Enter')
  await expect(cursor(page)).toHaveText('let huge = 1')
  await keys(page, ']', 'k')
  await expect(cursor(page)).toHaveText('let huge = 20000')
  await expect(cursor(page)).toBeInViewport()
  await expect(tree(page).getByRole('treeitem', { selected: true })).toContainText('huge.js')
  await expectSmall()

  await keys(page, 'f')
  await typeLine(page, '/1499')
  await expect(diff(page).getByRole('row')).toHaveText([/1499\.js/, 'line 500'])

  await button(page, 'Commit…').dblclick({ delay: 50 })
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveCount(201)
})
