import { expect, type Page } from '@playwright/test'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { noted } from '../support/desktop-app.ts'
import { appImageOf, installApp } from '../support/installed-app.ts'
import { OTHER_VERSION, VERSION } from '../support/other-version.ts'
import { agentIn } from '../support/reporting-agent.ts'
import { isRunning, type Sandbox } from '../support/sandbox.ts'
import { press } from '../support/window-fixtures.ts'
import { choose, keyboardOf, pane, seriousFaults, typeLine } from '../support/window-parts.ts'
import { test as base, expectCoreOf } from './fixtures.ts'
import { ReleaseFeed } from './release-feed.ts'

const test = base.extend<{ feed: ReleaseFeed }>({
  // oxlint-disable-next-line no-empty-pattern
  feed: async ({}, use) => {
    const feed = await ReleaseFeed.start()
    await use(feed)
    feed.stop()
  },
})

test.skip(process.platform !== 'linux', 'Elsewhere an update needs a signed app or a real installer.')

const notice = (page: Page) => page.locator('.notices-lasting .notice')
const click = (page: Page, name: string) => notice(page).getByRole('button', { name }).click()
const NO_CHECKS = { updates: { check: false } }

/** The older version is installed as an AppImage, and the feed has this one. */
function olderAppImage(box: Sandbox, feed: ReleaseFeed) {
  const resources = { 'app-update.yml': feed.config }
  const older = appImageOf(installApp(box, OTHER_VERSION, resources))
  const newer = `${appImageOf(installApp(box, VERSION, resources))}${'#'.repeat(100_000)}\n`
  feed.publish(VERSION, `Callsign-${VERSION}.AppImage`, newer)
  return { executable: box.write(`apps/Callsign-${OTHER_VERSION}.AppImage`, older, 0o755), older, newer }
}

test('an update is told of, is downloaded and installed only on a yes, and leaves the panes running', async ({
  box,
  feed,
  launch,
}) => {
  const { executable, older, newer } = olderAppImage(box, feed)
  const desktop = await launch({ executable })
  const page = await desktop.window()
  const { pid } = await agentIn(box, 'Migrate', 'working')
  await expect(notice(page)).toContainText(`Callsign ${VERSION} is available.`)
  await expect(keyboardOf(page, 'Migrate')).toBeFocused()
  expect(feed.downloads).toBe(0)
  expect(new Set(feed.requests.map(({ headers }) => headers['x-user-staging-id']))).toEqual(new Set(['none']))

  feed.manner = 'slow'
  await press(page, 'focusNotice')
  await page.keyboard.press('Enter')
  await expect(notice(page).getByRole('progressbar')).toHaveAttribute('value', '50')
  await expect(keyboardOf(page, 'Migrate')).toBeFocused()
  expect(await seriousFaults(page)).toEqual([])
  feed.manner = 'good'
  await expect(notice(page)).toContainText('ready to install')
  expect(readFileSync(executable, 'utf8')).toBe(older)

  await click(page, 'Install and Restart')
  expect(await desktop.exited).toEqual([0, null])
  const next = await expectCoreOf(box, VERSION)
  expect(await box.show('Migrate')).toMatchObject({ pid, state: 'working' })
  expect(noted(box, 'asked')).toEqual([])
  expect(readFileSync(executable, 'utf8')).toBe(newer)
  expect(readdirSync(dirname(executable))).toHaveLength(1)
  const held = await box.exec('ls', ['-l', `/proc/${next.pid}/fd`])
  expect(held.stdout).toContain(`/${VERSION}/`)
  expect(held.stdout, 'which would stay mounted').not.toContain(`/${OTHER_VERSION}/`)
  // With it `sudo` would fail in every new pane.
  const privileges = (of: number) => /^NoNewPrivs:.*/m.exec(readFileSync(`/proc/${of}/status`, 'utf8'))![0]
  expect(privileges(next.pid)).toBe(privileges(process.pid))
})

test('a corrupt update is refused, a download can be cancelled, and Quit installs nothing', async ({
  box,
  feed,
  launch,
}) => {
  box.write('data/settings.json', NO_CHECKS)
  const { executable, older } = olderAppImage(box, feed)
  const desktop = await launch({ executable })
  const page = await desktop.window()
  feed.manner = 'corrupt'
  await choose(page, 'Check for Updates')
  await click(page, 'Download')
  await expect(page.getByRole('alert')).toContainText(
    `Could not download Callsign ${VERSION}. The file was damaged, so nothing has been replaced.`,
  )

  feed.manner = 'slow'
  await click(page, 'Try Again')
  await expect.poll(() => feed.downloads).toBe(2)
  await click(page, 'Cancel')
  await expect(notice(page)).toBeHidden()
  await expect.poll(() => feed.requests.at(-1)!.socket.destroyed).toBe(true)

  feed.manner = 'good'
  await choose(page, 'Check for Updates')
  await click(page, 'Download')
  await expect(notice(page)).toContainText('ready to install')
  await desktop.quit()
  expect(readFileSync(executable, 'utf8')).toBe(older)
})

test('a feed that never answers holds up neither the panes, the next check nor Quit', async ({ box, feed, launch }) => {
  box.write('data/settings.json', NO_CHECKS)
  const desktop = await launch({ executable: olderAppImage(box, feed).executable })
  const page = await desktop.window()
  feed.manner = 'silent'
  await choose(page, 'Check for Updates')
  await expect(notice(page)).toContainText('Checking for updates…')
  await box.spawn('shell', '--name', 'Work')
  await expect(keyboardOf(page, 'Work')).toBeFocused()
  await typeLine(page, 'echo $((6 * 7))')
  await expect(pane(page, 'Work')).toContainText('42')
  await expect(notice(page)).toContainText('Could not check for updates. The server did not answer')

  feed.manner = 'good'
  feed.publish(OTHER_VERSION, 'Callsign.AppImage', '')
  await click(page, 'Try Again')
  await expect(notice(page)).toContainText(`Callsign ${OTHER_VERSION} is the latest version.`)

  feed.manner = 'silent'
  const answered = feed.requests.length
  await choose(page, 'Check for Updates')
  await expect.poll(() => feed.requests.length).toBeGreaterThan(answered)
  await choose(page, 'Quit and End Agents')
  expect(await desktop.exited).toEqual([0, null])
})

test('a deb asks before it ends busy panes, and says what to do when the password is refused', async ({
  box,
  feed,
  launch,
}) => {
  box.write('data/settings.json', { ...NO_CHECKS, panes: { outliveApp: false } })
  const executable = installApp(box, OTHER_VERSION, { 'app-update.yml': feed.config, 'package-type': 'deb' })
  feed.publish(VERSION, 'Callsign.deb', 'the new package')
  // The terminal that starts the app is an AppImage, whose file is not the app's to replace.
  const terminal = box.write('Terminal.AppImage', 'a terminal')
  const desktop = await launch({ executable, env: { APPIMAGE: terminal, APPDIR: box.folder('terminal') } })
  const page = await desktop.window()
  const { pid } = await agentIn(box, 'Migrate', 'working')
  const installed = join(box.root, 'installed')
  box.script('pkexec', `touch '${installed}'; exit 126`)
  await choose(page, 'Check for Updates')
  await click(page, 'Download')
  await click(page, 'Install and Restart')
  expect(await desktop.question()).toMatchObject({ detail: expect.stringContaining('• Migrate (working)') })
  await desktop.answer('Cancel')
  await expect(notice(page)).toContainText('ready to install')
  expect(existsSync(installed)).toBe(false)

  await click(page, 'Install and Restart')
  await desktop.answer('Restart')
  await expect(notice(page)).toContainText(/Could not install .* sudo apt install ".*Callsign\.deb"/)
  expect(await box.show('Migrate')).toMatchObject({ pid, state: 'working' })

  box.script('pkexec', `for last; do :; done; cp "$last" '${installed}'`)
  await click(page, 'Try Again')
  await desktop.answer('Restart')
  expect(await desktop.exited).toEqual([0, null])
  expect([installed, terminal].map((file) => readFileSync(file, 'utf8'))).toEqual(['the new package', 'a terminal'])
  expect(isRunning(pid!)).toBe(false)
  await expectCoreOf(box, OTHER_VERSION)
})

test('a build that names no repository says so, and does not even load the updater', async ({ box, launch }) => {
  const executable = box.write('Callsign.AppImage', appImageOf(installApp(box, VERSION)), 0o755)
  const desktop = await launch({ executable })
  const page = await desktop.window()
  await choose(page, 'Check for Updates')
  await expect(notice(page)).toContainText('This build does not update itself.')
  const modules = await desktop.electron.evaluate(() =>
    Object.keys(process.getBuiltinModule('node:module').createRequire(process.execPath).cache),
  )
  expect(modules.filter((file) => /(spy|updater)\.cjs$/.test(file))).toEqual([expect.stringContaining('spy.cjs')])
})
