import { expect } from '@playwright/test'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { DesktopApp } from '../support/desktop-app.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { press } from '../support/window-fixtures.ts'
import { test } from './fixtures.ts'

async function install(desktop: DesktopApp) {
  const page = await desktop.window()
  await press(page, 'palette')
  await page.getByRole('option', { name: 'Install the callsign Command' }).click()
  const { message, detail } = await desktop.question()
  await desktop.answer('OK')
  await expect.poll(() => desktop.questions()).toEqual([])
  return `${message} ${detail}`
}

function putOnLoginPath(box: Sandbox, ...folders: string[]) {
  box.write('home/.bash_profile', `PATH='${[...folders, box.env['PATH']].join(':')}'\n`)
}

test('it puts a command on the login PATH, which needs no Node', async ({ box, desktop }) => {
  const folder = box.folder('home/bin')
  putOnLoginPath(box, folder)
  expect(await install(desktop)).toContain(`is in ${folder}. Try`)
  await box.spawn('shell', '--name', 'Found')
  expect((await box.exec(join(folder, 'callsign'), ['list'], { PATH: '/nowhere' })).stdout).toContain('Found')
  expect(await install(desktop)).toContain(`is in ${folder}. Try`)
})

test('it says when the folder is not on the PATH, and when another command hides it', async ({ box, desktop }) => {
  expect(await install(desktop)).toMatch(/\.local\/bin\. That folder is not on your PATH[^]*export PATH=/)
  const other = box.script('callsign', '')
  putOnLoginPath(box, box.bin, join(box.home, '.local/bin'))
  expect(await install(desktop)).toContain(`${other} comes before it`)
})

test("it leaves someone else's file alone", async ({ box, desktop }) => {
  const theirs = box.write('home/.local/bin/callsign', 'mine')
  expect(await install(desktop)).toContain(`not installed. ${theirs} is there already`)
  expect(readFileSync(theirs, 'utf8')).toBe('mine')
})
