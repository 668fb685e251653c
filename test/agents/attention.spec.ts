import { expect } from '@playwright/test'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { testWith } from './fixtures.ts'
import { REAL_AGENTS } from './real-agents.ts'

for (const agent of REAL_AGENTS) {
  testWith(agent)(
    `${agent.kind}: a finished turn waits to be seen, and a denied permission leaves it idle`,
    async ({ rig, box }) => {
      const pane = await rig.open('--', ...agent.askFirst)
      expect(pane.waitingSince).toBeUndefined()
      expect(await rig.turn(pane, 'the first job')).toMatchObject({ unseen: true, waitingSince: expect.any(String) })

      rig.model.on('make a file', { command: 'touch made' })
      const blocked = await rig.send(pane, 'make a file', '--wait')
      expect([blocked.state, blocked.unseen, blocked.waitingSince !== undefined]).toEqual(['blocked', undefined, true])
      // The dialog may ignore keys for its first moment.
      await expect(async () => {
        if ((await box.show(pane.id)).state === 'blocked') await rig.keys(pane, '\x1b')
        await box.json(['wait', pane.id, '--state', 'idle', '--timeout', '5'])
      }).toPass({ timeout: 60_000 })
      expect((await box.show(pane.id)).lastTurn).toEqual({ outcome: 'interrupted' })
      expect(existsSync(join(box.project, 'made'))).toBe(false)
    },
  )
}
