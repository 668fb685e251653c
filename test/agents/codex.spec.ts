import { expect } from '@playwright/test'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { openShell, SHELLS } from '../support/shells.ts'
import { testWith } from './fixtures.ts'
import { codex } from './real-agents.ts'

const test = testWith(codex)

test("codex: with its shared daemon switched on, each pane's commands still run as that pane", async ({ rig, box }) => {
  rig.model.on('who are you', { command: 'echo $CALLSIGN_PANE >> panes' })
  const panes = []
  for (const prompt of ['who are you, first', 'who are you, second']) {
    const pane = await rig.open('--', '--enable', 'daemon_auto_start')
    await rig.send(pane, prompt, '--wait')
    expect((await rig.approve(pane)).sessionId).toBe(codex.savedUnder(box, prompt)[0])
    panes.push(pane.id)
  }
  expect(readFileSync(join(box.project, 'panes'), 'utf8').trim().split('\n')).toEqual(panes)
})

test("codex: the user's own notify program runs, and a side chat does not take the pane", async ({ rig, box }) => {
  const notified = join(box.root, 'notified')
  const pane = await rig.open('--', '-c', `notify=["${box.script('notify', `echo yes > ${notified}`)}"]`)
  const { sessionId, name } = await rig.turn(pane, 'the main job')
  await expect.poll(() => existsSync(notified)).toBe(true)

  await rig.send(pane, '/side an aside')
  await expect.poll(() => codex.savedUnder(box, 'an aside')).toHaveLength(1)
  expect(codex.savedUnder(box, 'an aside')).not.toEqual([sessionId])
  await rig.expectPane(pane).toMatchObject({ sessionId, name: { text: name?.text } })
})

test("codex: the user's own `resume --last` binds the pane to that conversation", async ({ rig, box }) => {
  const pane = await rig.open('--name', 'Earlier')
  const { sessionId } = await rig.turn(pane, 'an earlier job')
  await box.json(['close', pane.id])
  expect(await rig.open('--', 'resume', '--last')).toMatchObject({ sessionId, title: 'Earlier' })
})

test('codex: a pane started with a relative -C resumes in that folder', async ({ rig, box }) => {
  const web = box.folder('home/shop/web')
  const pane = await rig.open('--', '-C', 'web')
  const { sessionId } = await rig.turn(pane, 'in the subfolder')
  await box.restart()
  expect(await rig.turn(pane, 'after the restart')).toMatchObject({ sessionId, cwd: web })
})

test("codex: the user's own server called callsign, or --cloud, costs only Callsign's tools", async ({ rig, box }) => {
  const cloud = await box.spawn('codex', '--', '--cloud')
  await box.waitForText(cloud.id, 'Sign in with ChatGPT')

  const config = readFileSync(join(box.home, '.codex/config.toml'), 'utf8')
  box.write('own/config.toml', `${config}\n[mcp_servers.callsign]\nurl = "${rig.model.url}/mcp"\n`)
  const CODEX_HOME = join(box.root, 'own')
  const shell = await openShell(box, SHELLS[0]!)
  await rig.send(shell, `CODEX_HOME=${CODEX_HOME} codex`)
  for (const { id } of [await box.json(['spawn', 'codex'], { CODEX_HOME }), shell]) {
    expect(await rig.send(await box.waitForState(id, 'idle'), `hello ${id}`, '--wait')).toMatchObject({
      sessionId: expect.any(String),
      notice: expect.stringContaining("Callsign's MCP server"),
    })
  }
})
