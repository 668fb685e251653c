import { expect } from '@playwright/test'
import { join } from 'node:path'
import { openShell, SHELLS } from '../support/shells.ts'
import { testWith } from './fixtures.ts'
import { claude, codex } from './real-agents.ts'

const OLDER_CLIS = join(import.meta.dirname, 'clis', 'older', 'node_modules')
const OLDER = [
  { ...claude, executable: join(OLDER_CLIS, '@anthropic-ai/claude-code/cli.js') },
  { ...codex, executable: join(OLDER_CLIS, '@openai/codex/bin/codex.js') },
]

for (const agent of OLDER) {
  const test = testWith(agent)

  test(`${agent.kind}: a version from before it could say its id still takes a turn under its name`, async ({
    box,
  }) => {
    const { id } = await box.spawn(agent.kind, '--name', 'Older', '--prompt', 'hello there')
    await box.waitForText(id, 'You said: hello there')
    await expect
      .poll(() => box.show(id))
      .toMatchObject({
        title: 'Older',
        state: 'running',
        sessionUnknown: expect.stringMatching(/too old|This version/),
      })
    expect(await box.show(id)).not.toHaveProperty('sessionId')
  })

  test(`${agent.kind}: an older version still starts when it is typed into a shell`, async ({ rig, box }) => {
    const pane = await openShell(box, SHELLS[0]!)
    await rig.send(pane, `${agent.kind} 'Hello there'`)
    expect(await box.waitForText(pane.id, 'You said: Hello there')).toMatchObject({ kind: agent.kind })
  })
}
