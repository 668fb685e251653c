import { expect } from '@playwright/test'
import { followChat } from '../support/chat-follower.ts'
import { testWith } from './fixtures.ts'
import { REAL_AGENTS } from './real-agents.ts'

/** None of these is its default. `shown` is on its terminal's screen, after `command` if there is one. */
const CHOSEN = {
  claude: { model: 'other', mode: 'plan', id: 'plan', shown: 'plan mode on', command: undefined },
  codex: {
    model: 'other',
    mode: 'read-only',
    id: 'read-only/on-request',
    shown: 'Permissions: +Read Only',
    command: '/status',
  },
  opencode: { model: 'loopback/other', mode: 'plan', id: 'plan', shown: 'Plan · other', command: undefined },
}

for (const agent of REAL_AGENTS) {
  testWith(agent)(
    `${agent.kind} starts with the model and mode that were chosen, in a terminal and as a chat`,
    async ({ rig, box }) => {
      const { model, mode, id, shown, command } = CHOSEN[agent.kind]
      const flags = ['--model', model, '--permission-mode', mode]
      const terminal = await rig.turn(await rig.open(...flags), 'in a terminal')
      if (command) await rig.send(terminal, command)
      await box.waitForText(terminal.id, shown)

      const chat = await rig.open('--chat', ...flags)
      await rig.send(chat, 'as a chat', '--wait')
      const followed = await followChat(box, chat.id)
      await expect.poll(() => followed.state?.permissionMode).toBe(id)
      followed.close()
      expect(rig.model.asked('turn').map((ask) => ask.model)).toEqual(['other', 'other'])
    },
  )
}
