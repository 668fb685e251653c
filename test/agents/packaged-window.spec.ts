import { chromium, expect } from '@playwright/test'
import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { KIND_LABELS } from '../../src-shared/kinds.ts'
import { desktopEnvironment, ELECTRON, loaded, NO_GPU } from '../support/desktop-app.ts'
import { ModelStandIn } from '../support/model/stand-in.ts'
import { canRunPackagedApp, usePackagedApp } from '../support/packaged.ts'
import { test } from '../support/window-fixtures.ts'
import { editor, expectNamedEverywhere, keyboardOf, pane } from '../support/window-parts.ts'
import { AGENT_TITLES } from './agent-titles.ts'
import { Rig } from './fixtures.ts'
import { codex, install, REAL_AGENTS } from './real-agents.ts'

test.use({ host: 'desktop' })
test.skip(
  !canRunPackagedApp || !ELECTRON,
  'The packaged app is run only on Linux, and needs an Electron and a desktop.',
)

/** Playwright's own launch needs Node's inspector, which the packaged app's fuses turn off. */
async function windowOf(app: ChildProcess) {
  const address = await new Promise<string>((resolve, reject) => {
    let said = ''
    app.once('exit', () => reject(new Error(said)))
    app.stderr!.on('data', (text) => {
      const [, found] = /DevTools listening on (\S+)\n/.exec((said += text)) ?? []
      if (found) resolve(found)
    })
  })
  const [context] = (await chromium.connectOverCDP(address)).contexts()
  return loaded(context!.pages()[0] ?? (await context!.waitForEvent('page')))
}

test('in the packaged app, real keys rename each agent in its tab, the command line and its own store', async ({
  box,
  ownDisplay,
}) => {
  const display = ownDisplay!
  const executable = await usePackagedApp(box)
  const model = await new ModelStandIn().listen()
  for (const agent of REAL_AGENTS) install(agent, box, model.url)
  // Codex's own launcher needs Node, which Callsign must do without.
  rmSync(join(box.bin, 'codex'))
  box.script('codex', `exec '${process.execPath}' '${codex.executable}' "$@"`)
  const rigs = REAL_AGENTS.map((agent) => new Rig(agent, box, model))
  rigs[0]!.withoutTitles()

  const env = desktopEnvironment(box, display)
  const app = spawn(executable, ['--remote-debugging-port=0', ...NO_GPU], { env, stdio: ['ignore', 'ignore', 'pipe'] })
  const exited = once(app, 'exit')
  const page = await windowOf(app)
  expect((await box.json(['status'])).pid).toBe(app.pid)

  const renamed = []
  for (const rig of rigs) {
    const { kind } = rig.agent
    const [before, title] = [`First ${kind}`, `Sign-in loop, by ${kind}`]
    if (renamed.length > 0) await display.press('ctrl+shift+t')
    await page.getByRole('radio', { name: KIND_LABELS[kind] }).check()
    await page.getByRole('combobox', { name: 'Folder' }).fill(box.project)
    await page.getByLabel('Call it').fill(before)
    await display.press('Return')
    await expect(keyboardOf(page, before)).toBeFocused()
    const { sessionId } = await rig.turn(await box.waitForState(before, 'idle'), `hello ${kind}`)
    await expect(pane(page, before)).toContainText(`You said: hello ${kind}`)

    await display.press('ctrl+shift+r')
    await expect(editor(page)).toBeFocused()
    await display.type(`${title}\n`)
    await expectNamedEverywhere(page, title)
    renamed.push({ kind, sessionId, title })
  }

  expect((await box.list()).panes).toMatchObject(renamed)
  const listed = (await box.run(['list'])).stdout
  for (const { kind, sessionId, title } of renamed) {
    expect(listed).toContain(title)
    await expect.poll(() => AGENT_TITLES[kind].stored(box, sessionId).title).toBe(title)
  }

  await display.press('ctrl+shift+p')
  await expect(page.getByRole('combobox')).toBeFocused()
  await display.type('Quit and End Agents')
  await expect(page.getByRole('option').first()).toContainText('Quit and End Agents')
  await display.press('Return')
  expect(await exited).toEqual([0, null])
  model.close()
  expect(box.log()).toBe('')
  expect(existsSync(join(box.root, 'node-was-run'))).toBe(false)
})
