import { expect } from '@playwright/test'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Sandbox } from '../support/sandbox.ts'
import { test, windowOf } from './fixtures.ts'
import type { ElectronStandIn } from './stand-in/chromium-side.ts'

async function install(electron: ElectronStandIn) {
  await windowOf(electron)
  await electron.call('clickMenu', 'Install the callsign Command')
  await expect.poll(() => electron.call('questions')).toHaveLength(1)
  const [said] = await electron.call('questions')
  await electron.call('answer', 'OK')
  return `${said?.message} ${said?.detail}`
}

function putOnLoginPath(box: Sandbox, ...folders: string[]) {
  box.write('home/.bash_profile', `PATH='${[...folders, box.env['PATH']].join(':')}'\n`)
}

test('the menu puts a command on the login PATH, which needs no Node', async ({ box, electron }) => {
  const folder = box.folder('home/bin')
  putOnLoginPath(box, folder)
  expect(await install(electron)).toContain(`is in ${folder}. Try`)
  await box.spawn('shell', '--name', 'Found')
  expect((await box.exec(join(folder, 'callsign'), ['list'], { PATH: '/nowhere' })).stdout).toContain('Found')
  expect(await install(electron)).toContain(`is in ${folder}. Try`)
})

test('it says when the folder is not on the PATH, and when another command hides it', async ({ box, electron }) => {
  expect(await install(electron)).toMatch(/\.local\/bin\. That folder is not on your PATH[^]*export PATH=/)
  const other = box.script('callsign', '')
  putOnLoginPath(box, box.bin, join(box.home, '.local/bin'))
  expect(await install(electron)).toContain(`${other} comes before it`)
})

test("it leaves someone else's file alone", async ({ box, electron }) => {
  const theirs = box.write('home/.local/bin/callsign', 'mine')
  expect(await install(electron)).toContain(`not installed. ${theirs} is there already`)
  expect(readFileSync(theirs, 'utf8')).toBe('mine')
})
