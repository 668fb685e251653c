import { expect } from '@playwright/test'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { canRunPackagedApp, usePackagedApp } from '../support/packaged.ts'
import { testWith } from './fixtures.ts'
import { claude, opencode } from './real-agents.ts'

// Codex is left out: it is given no hook or plugin, and its own launcher needs Node.
for (const agent of [claude, opencode]) {
  const test = testWith(agent).extend({
    box: async ({ box }, use) => {
      await usePackagedApp(box)
      await use(box)
    },
  })
  test.skip(!canRunPackagedApp, 'The packaged app is run only on Linux, and needs an Electron.')

  test(`${agent.kind} proves its conversation and calls a tool, from the packaged app with no Node`, async ({
    rig,
    box,
  }) => {
    rig.model.script('name yourself', function* () {
      yield { tool: 'rename', input: { target: '.', name: 'Packaged' } }
      return 'Named.'
    })
    const pane = await rig.turn(await rig.open('--', ...agent.askFirst), 'hello')
    await rig.approveAll(await rig.send(pane, 'name yourself', '--wait'))
    expect(await box.show('Packaged')).toMatchObject({ sessionId: pane.sessionId })
    expect(existsSync(join(box.root, 'node-was-run'))).toBe(false)
  })
}
