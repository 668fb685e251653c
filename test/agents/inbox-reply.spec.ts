import { expect } from '@playwright/test'
import { inbox, inboxItem, openInbox, replyBox } from '../support/inbox-parts.ts'
import { keyboardOf, typeLine } from '../support/window-parts.ts'
import { testWith } from './fixtures.ts'
import { claude } from './real-agents.ts'

testWith(claude)(
  "claude: the inbox shows a terminal's reply as Markdown, and keeps one that a draft is in the way of",
  async ({ rig, box, app: { page } }) => {
    await box.spawn('shell', '--name', 'Here')
    await expect(keyboardOf(page, 'Here')).toBeFocused()
    const agent = await rig.open('--name', 'Task')
    rig.model.on('begin', { text: 'It is **ready**.' })
    await rig.turn(agent, 'begin')
    await rig.keys(agent, 'mine')
    await box.waitForText(agent.id, 'mine')

    await openInbox(page)
    await expect(inboxItem(page, 'Task').locator('strong')).toHaveText('ready')
    await typeLine(page, 'go on')
    await expect(inboxItem(page, 'Task').getByRole('alert')).toContainText('has text in its input box')
    await expect(replyBox(page)).toHaveValue('go on')

    rig.model.hold('go on')
    await rig.keys(agent, '\x15')
    await expect.poll(() => box.screen(agent.id)).not.toContain('mine')
    await typeLine(page, ' now')
    await expect(inbox(page)).toContainText('Nothing needs you')
    await expect.poll(() => rig.model.turnsWith('go on now')).toHaveLength(1)
  },
)
