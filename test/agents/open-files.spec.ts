import { expect } from '@playwright/test'
import { AGENT_TITLES } from './agent-titles.ts'
import { testWith } from './fixtures.ts'
import { codex, opencode } from './real-agents.ts'

const NO_WRITE_EVENTS = { NODE_OPTIONS: `--import=${import.meta.resolve('../support/no-write-events.ts')}` }

for (const agent of [codex, opencode]) {
  const test = testWith(agent, { titles: true, coreEnv: NO_WRITE_EVENTS })

  test(`${agent.kind}: turns and titles arrive where the system tells of no write`, async ({ rig, box }) => {
    rig.generateNames(false)
    const giveOwn = rig.model.holdTitles('title')
    const pane = await rig.turn(await rig.open(), 'mend the login redirect')
    giveOwn('Automatic title')
    await rig.expectPane(pane).toMatchObject({ name: { text: 'Automatic title', source: 'agent' } })

    rig.model.on('and the zebra', { text: 'It has stripes.' })
    await rig.turn(pane, 'and the zebra')
    await expect.poll(() => box.history('stripes')).toMatchObject({ conversations: [{ paneId: pane.id }] })

    await AGENT_TITLES[agent.kind].renameInside(rig, pane, 'Typed by me')
    await rig.expectPane(pane).toMatchObject({ name: { text: 'Typed by me', source: 'user' } })
  })
}
