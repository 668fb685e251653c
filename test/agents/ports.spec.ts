import { expect } from '@playwright/test'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { signalIfAlive } from '../../src-shared/node/signals.ts'
import { Checkout } from '../support/repository.ts'
import { installServer } from '../support/servers.ts'
import { testWith } from './fixtures.ts'
import { claude, opencode } from './real-agents.ts'

for (const agent of [claude, opencode]) {
  testWith(agent)(
    `a chat with ${agent.kind} shows the port of a server that it ran, and none of its own`,
    async ({ rig, box }) => {
      installServer(box)
      Checkout.init(box)
      const file = join(box.project, 'server')
      rig.model.on('Serve it', { command: `nohup server ${file} $CALLSIGN_PORT > /dev/null 2>&1 &` })
      const pane = await rig.open('--chat')
      await rig.send(pane, 'Serve it', '--wait')
      while ((await box.waitForState(pane.id, 'idle,blocked')).asking) await box.json(['answer', pane.id, 'allow'])

      await expect.poll(() => readFileSync(file, { encoding: 'utf8', flag: 'a+' })).not.toBe('')
      const { port, pid } = JSON.parse(readFileSync(file, 'utf8'))
      try {
        const shell = await box.spawn('shell', '--', 'sh', '-c', 'echo $CALLSIGN_PORT')
        await box.waitForState(shell.id, 'exited')
        expect(await box.screen(shell.id)).toBe(String(port))
        await expect.poll(async () => (await box.show(pane.id)).ports).toEqual([port])
      } finally {
        signalIfAlive(pid, 'SIGKILL')
      }
    },
  )
}
