import { expect } from 'vitest'
import { agentAsking, agentIn } from '../support/reporting-agent.ts'
import { test } from './fixtures.ts'

test('show, wait and list say what a terminal asks, and only a person can answer it', async ({ box }) => {
  const { id, asking } = await agentAsking(box, 'Asks', 'git push', 'make')
  const howTo = `callsign answer ${id} --request ${asking!.id} CHOICE`
  for (const command of [
    ['show', id],
    ['wait', id, '--state', 'blocked'],
  ]) {
    const { stdout } = await box.run(command)
    for (const part of ['  Run this command?\n  Shell: git push\n', '  allow  Allow\n', howTo])
      expect(stdout).toContain(part)
  }
  expect((await box.run(['list'])).stdout).toContain(`${id}  asks: Run this command? Shell: git push`)
  const itsShell = await box.json(['spawn', 'shell'], { CALLSIGN_PANE: id })
  for (const CALLSIGN_PANE of [id, itsShell.id])
    expect(await box.refusal(['answer', id, 'allow'], { CALLSIGN_PANE })).toMatchObject({ code: 'UNAUTHORIZED' })
  expect(await box.refusal(['answer', id, 'deny', '--text', 'a\x1b[201~'])).toMatchObject({ code: 'INVALID_INPUT' })
  await box.json(['answer', id, 'allow'])
  await expect.poll(async () => (await box.show(id)).asking?.text).toContain('make')
  expect(await box.screen(id)).toMatch(/^allowed git push\n\n/)
})

test('a dialog that cannot be read is left to its pane, and a shell has no turn to interrupt', async ({ box }) => {
  const { id } = await agentIn(box, 'Trust', 'blocked')
  expect((await box.run(['show', id])).stdout).toContain(`callsign capture ${id}`)
  expect(await box.refusal(['answer', id, 'allow'])).toMatchObject({ code: 'UNSUPPORTED' })
  const shell = await box.spawn('shell')
  expect(await box.refusal(['answer', shell.id, 'allow'])).toMatchObject({ code: 'NOT_ASKING' })
  expect(await box.refusal(['interrupt', shell.id])).toMatchObject({ code: 'UNSUPPORTED' })
})
