import cmdShim from 'cmd-shim'
import { expect } from '@playwright/test'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { isRunning, type Sandbox } from '../support/sandbox.ts'
import { IN_OWN_APP, press, test } from '../support/window-fixtures.ts'
import { editor, expectNamedEverywhere, keyboardOf, pane, tab, typeLine } from '../support/window-parts.ts'

/* These need no POSIX shell, so they run on Windows too. */

const AWKWARD = ['two words', 'a"quote', '%PATH%', 'a&b|c', '^caret!', 'C:\\folder name\\', '', '名前']

/** Installs a Node program as npm would on this system. */
async function installProgram(box: Sandbox, name: string, code: string) {
  const file = box.write(`bin/lib/${name}.cjs`, `#!/usr/bin/env node\n${code}\nsetInterval(() => {}, 1000)\n`, 0o755)
  if (process.platform === 'win32') await cmdShim(file, join(box.bin, name))
  else symlinkSync(file, join(box.bin, name))
}

test(
  "the system's shell takes keys and finds `callsign`, and a name is one name",
  IN_OWN_APP,
  async ({ box, app: { page } }) => {
    await box.spawn('shell', '--name', 'First')
    await expect(keyboardOf(page, 'First')).toBeFocused()
    await typeLine(page, 'callsign rename . Second')
    await expect(tab(page, 'Second')).toBeVisible()

    await press(page, 'rename')
    await editor(page).fill('Third')
    await editor(page).press('Enter')
    await expectNamedEverywhere(page, 'Third')
    expect((await box.show('Third')).kind).toBe('shell')
  },
)

test('an agent that npm installed gets its arguments whole', IN_OWN_APP, async ({ box, app: { page } }) => {
  await installProgram(
    box,
    'codex',
    `for (const arg of process.argv.slice(-${AWKWARD.length})) console.log('<' + arg + '>')`,
  )
  await box.spawn('codex', '--name', 'Args', '--', ...AWKWARD)
  await expect(pane(page, 'Args')).toContainText('<名前>')
  expect((await box.screen('Args')).trim().split('\n')).toEqual(AWKWARD.map((arg) => `<${arg}>`))
})

test.describe(() => {
  test.skip(process.platform !== 'win32', 'Only Windows runs a batch file.')

  test('so does a batch file', IN_OWN_APP, async ({ box, app: { page } }) => {
    await installProgram(box, 'show', "for (const arg of process.argv.slice(2)) console.log('<' + arg + '>')")
    box.write('bin/wrapper.cmd', '@node "%~dp0lib\\show.cjs" %*\r\n')
    await box.spawn('shell', '--name', 'Args', '--', 'wrapper', ...AWKWARD)
    await expect(pane(page, 'Args')).toContainText('<名前>')
    expect((await box.screen('Args')).trim().split('\n')).toEqual(AWKWARD.map((arg) => `<${arg}>`))
  })
})

test('closing an agent ends a helper that has left its terminal', IN_OWN_APP, async ({ box, app: { page } }) => {
  const start =
    "require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { detached: true })"
  await installProgram(box, 'codex', `console.log('helper ' + ${start}.pid + '.')`)
  await box.spawn('codex', '--name', 'Parent')
  await expect(pane(page, 'Parent')).toContainText(/helper \d+\./)
  const helper = Number(/helper (\d+)/.exec(await box.screen('Parent'))![1])
  expect(isRunning(helper)).toBe(true)
  await box.json(['close', 'Parent'])
  await expect.poll(() => isRunning(helper)).toBe(false)
})
