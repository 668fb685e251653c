import { expect } from '@playwright/test'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { testWith } from './fixtures.ts'
import { opencode } from './real-agents.ts'

const test = testWith(opencode)

test("opencode: the user's own plugins load beside Callsign's, from tui.json and from OPENCODE_TUI_CONFIG", async ({
  rig,
  box,
}) => {
  const loaded = join(box.root, 'loaded')
  const configs = ['home/.config/opencode', 'elsewhere'].map((folder, id) => {
    const body = `async tui() { (await import('node:fs')).appendFileSync(${JSON.stringify(loaded)}, '${id}') }`
    box.write(`${folder}/mine.mjs`, `export default { id: 'mine-${id}', ${body} }`)
    return box.write(`${folder}/tui.json`, '// Mine\n{ "plugin": ["./mine.mjs",] }')
  })
  const before = configs.map((file) => readFileSync(file, 'utf8'))

  await rig.turn(await box.json(['spawn', 'opencode'], { OPENCODE_TUI_CONFIG: configs[1]! }), 'hello plugins')
  expect(readFileSync(loaded, 'utf8').split('').sort()).toEqual(['0', '1'])
  expect(configs.map((file) => readFileSync(file, 'utf8'))).toEqual(before)
})

test("opencode: a sub-agent's question blocks the pane, and walking into the sub-agent does not move it", async ({
  rig,
  box,
}) => {
  rig.model.on('delegate it', { subAgent: 'the helper job' })
  rig.model.on('the helper job', { command: 'true' })
  const pane = await rig.open()
  expect((await rig.send(pane, 'delegate it', '--wait')).state).toBe('blocked')
  const { sessionId, name } = await rig.approve(pane)
  expect([sessionId]).toEqual(opencode.savedUnder(box, 'delegate it'))

  for (const key of ['\x18', '\x1b[B']) await rig.keys(pane, key)
  expect(await box.waitForText(pane.id, 'the helper job')).toMatchObject({ sessionId, name })
})

test("opencode: the user's own --session and --fork take the first prompt to the fork", async ({ rig, box }) => {
  const pane = await rig.open('--name', 'Parent')
  const { sessionId } = await rig.turn(pane, 'the parent job')
  await box.json(['close', pane.id])
  const fork = await rig.open('--name', 'Fork', '--prompt', 'another way', '--', '--session', sessionId, '--fork')
  expect(opencode.savedUnder(box, 'another way')).toEqual([fork.sessionId])
  expect(opencode.savedUnder(box, 'the parent job').sort()).toEqual([sessionId, fork.sessionId!].sort())
  expect([fork.title, (await box.show(sessionId)).name?.text]).toEqual(['Fork', 'Parent'])
})
