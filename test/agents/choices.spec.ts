import { expect } from '@playwright/test'
import { followChat } from '../support/chat-follower.ts'
import { testWith } from './fixtures.ts'
import { REAL_AGENTS } from './real-agents.ts'

/** None of these is its default. Its terminal gives the mode on its screen, or Codex's in its log. */
const CHOSEN = {
  claude: { model: 'other', mode: 'plan', id: 'plan', shown: 'plan mode on' },
  codex: { model: 'other', mode: 'read-only', id: 'read-only/on-request', shown: undefined },
  opencode: { model: 'loopback/other', mode: 'plan', id: 'plan', shown: 'Plan · other' },
}
const READ_ONLY = '"sandbox_policy":{"type":"read-only"'

for (const agent of REAL_AGENTS) {
  testWith(agent)(
    `${agent.kind} starts with the model and mode that were chosen, in a terminal and as a chat`,
    async ({ rig, box }) => {
      const { model, mode, id, shown } = CHOSEN[agent.kind]
      const flags = ['--model', model, '--permission-mode', mode]
      const terminal = await rig.turn(await rig.open(...flags), 'in a terminal')
      if (shown) await box.waitForText(terminal.id, shown)
      else {
        await rig.turn(await rig.open('--model', model), 'with no mode')
        expect(agent.savedUnder(box, READ_ONLY)).toEqual([terminal.sessionId])
      }

      const chat = await rig.open('--chat', ...flags)
      await rig.send(chat, 'as a chat', '--wait')
      const followed = await followChat(box, chat.id)
      await expect.poll(() => followed.state?.permissionMode).toBe(id)
      followed.close()
      expect(['in a terminal', 'as a chat'].map((words) => rig.model.turnsWith(words)[0]?.model)).toEqual([
        'other',
        'other',
      ])
    },
  )
}
