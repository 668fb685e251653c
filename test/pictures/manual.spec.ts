import { expect } from '@playwright/test'
import { basename, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { install, REAL_AGENTS } from '../agents/real-agents.ts'
import { write } from '../support/agent-stores.ts'
import { button } from '../support/chat-parts.ts'
import { loaded, SOFTWARE_GPU } from '../support/desktop-app.ts'
import { openInbox } from '../support/inbox-parts.ts'
import { ModelStandIn } from '../support/model/stand-in.ts'
import { Checkout } from '../support/repository.ts'
import { ROOT, type Sandbox } from '../support/sandbox.ts'
import { press, test } from '../support/window-fixtures.ts'
import { editor, keyboardOf, typeLine } from '../support/window-parts.ts'
import { DARK_MODE, FILES, INVOICES, LOGIN, LOGIN_FIX, LOGIN_TEST, PAST, RATE_LIMITS, SEARCH } from './story.ts'

/* `npm run pictures` follows docs/getting-started.md in real Electron, on Linux, and writes docs/images. */

/** An agent redraws after a resize, and does not say when it has finished. */
const REDRAW_MS = 2500
const DAY_MS = 24 * 60 * 60 * 1000

function setScene(box: Sandbox, model: ModelStandIn) {
  Checkout.init(box).commit(FILES)
  for (const agent of REAL_AGENTS) install(agent, box, model.url)
  box.write('data/settings.json', { theme: 'dark', agents: { claude: { args: ['--permission-mode', 'manual'] } } })
  model.titles = { name: { text: LOGIN.generatedName }, title: { status: 400 } }
  for (const { prompt, reply } of [LOGIN, LOGIN_TEST, INVOICES]) model.on(prompt, { text: reply })
  model.on(RATE_LIMITS.prompt, { command: RATE_LIMITS.command })
  model.hold(DARK_MODE.prompt)
  for (const [index, { kind, title, said }] of PAST.entries())
    write[kind](box, { title, said: [...said], at: Date.now() - (index + 1) * DAY_MS })
}

test('the first ten minutes', async ({ box, launch }) => {
  const model = await new ModelStandIn().listen()
  setScene(box, model)
  const app = await launch({ flags: [...SOFTWARE_GPU, '--disable-lcd-text'] })
  const page = await app.window()

  const take = async (name: string) => {
    await sleep(REDRAW_MS)
    for (const { id, title, mode } of (await box.list()).panes.filter(({ shows }) => !shows)) {
      const shown = mode === 'chat' ? await page.getByRole('log').innerText() : await box.screen(id)
      expect(shown, `${title} shows no scratch path`).not.toContain(basename(box.root))
    }
    await page.screenshot({ path: join(ROOT, 'docs', 'images', `${name}.png`), animations: 'disabled' })
  }
  const ask = (target: string, { prompt }: { prompt: string }) => box.json(['send', target, prompt, '--wait'])
  const resize = (width: number, height: number) =>
    app.inWindow(page, (window, size) => window.setContentSize(size.width, size.height), { width, height })
  // As on a machine with a GPU, where block characters join up.
  await page.evaluate(() => localStorage.setItem('callsign.renderer', 'webgl'))
  await page.reload()
  await loaded(page)

  await resize(1200, 720)
  await page.getByLabel('Folder').fill('~/shop')
  await page.getByLabel('Prompt').focus()
  await take('start')
  await resize(1200, 640)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('tab')).toHaveCount(1)

  const login = (await box.list()).panes[0]!.id
  await ask(login, LOGIN)
  await expect(page.getByRole('tab')).toHaveText(LOGIN.generatedName)
  await press(page, 'rename')
  await editor(page).fill('Login bug')
  await take('rename')
  await page.keyboard.press('Enter')
  await ask(login, LOGIN_TEST)

  await press(page, 'newTab')
  await page.getByRole('radio', { name: 'Codex' }).check()
  await page.getByLabel('Call it').fill('Invoices')
  await page.getByLabel('Prompt').fill(INVOICES.prompt)
  await expect(page.getByLabel('New branch from')).toBeVisible()
  await take('worktree')
  // It is asked later, once the others are under way.
  await page.getByLabel('Prompt').fill('')
  await page.getByLabel('Worktree', { exact: true }).fill('feat/invoices')
  await page.keyboard.press('Enter')
  await expect(keyboardOf(page, 'Invoices')).toBeFocused()

  await box.spawn('claude', '--name', 'Rate limits', '--worktree', 'feat/limits', '--prompt', RATE_LIMITS.prompt)
  await box.spawn('codex', '--name', 'Dark mode', '--worktree', 'feat/dark', '--prompt', DARK_MODE.prompt)
  await box.json(['focus', 'Rate limits'])
  await box.waitForState('Rate limits', 'blocked')
  await box.waitForState('Dark mode', 'working')
  new Checkout(box, (await box.show('Invoices')).cwd).write(INVOICES.files)
  await ask('Invoices', INVOICES)
  await resize(1100, 600)
  await openInbox(page)
  await expect(button(page, 'Allow')).toBeEnabled()
  await take('inbox')
  await page.keyboard.press('Escape')

  // OpenCode gets only a draft, since after a turn it prints its folder's whole path.
  await resize(1280, 800)
  await box.json(['move', 'Invoices', '--split', login])
  await box.json(['focus', login])
  await box.spawn('opencode', '--name', 'Slow search', '--split', 'Invoices', '--down', '--worktree', 'fix/search')
  await box.waitForState('Slow search', 'idle')
  await box.json(['send', 'Slow search', '--raw', SEARCH.prompt])
  await box.waitForText('Slow search', 'product search')
  await take('window')

  await box.json(['focus', 'Invoices'])
  await expect(keyboardOf(page, 'Invoices')).toBeFocused()
  await press(page, 'changes')
  await expect(page.getByRole('grid', { name: 'Diff' })).toContainText('table-header-group')
  await page.keyboard.type('nc')
  await typeLine(page, INVOICES.comment)
  await take('review')
  await press(page, 'closePane')
  await box.json(['focus', login])
  await expect(keyboardOf(page, 'Login bug')).toBeFocused()

  for (const name of ['Slow search', 'Rate limits', 'Dark mode']) await box.json(['close', name])
  await press(page, 'closePane')
  await expect(keyboardOf(page, 'Login bug')).toBeHidden()
  await resize(1200, 640)
  await press(page, 'searchHistory')
  await page.keyboard.type('login')
  await page.getByRole('listbox', { name: 'History' }).getByRole('option', { name: 'Login bug' }).click()
  await take('history')
  await page.keyboard.press('Enter')
  await expect(keyboardOf(page, 'Login bug')).toBeFocused()

  const path = join(box.project, LOGIN_FIX.edit.path)
  model.play(LOGIN_FIX.prompt, [{ read: path }, { edit: { ...LOGIN_FIX.edit, path } }, { command: LOGIN_FIX.command }])
  await resize(1200, 860)
  await box.waitForState('Login bug', 'idle')
  await box.json(['mode', 'Login bug', 'chat'])
  await button(page, 'Got it').click()
  await ask('Login bug', LOGIN_FIX)
  await button(page, 'Allow').click()
  await expect(page.getByText('Run this command?')).toBeVisible()
  await page.mouse.move(0, 0)
  await take('chat')
  model.close()
})
