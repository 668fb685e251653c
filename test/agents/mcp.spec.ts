import { expect } from '@playwright/test'
import { readFileSync } from 'node:fs'
import type { Pane } from '../../src-shared/model.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { testWith } from './fixtures.ts'
import { claude, codex, opencode, REAL_AGENTS } from './real-agents.ts'

/** Gives a pane the size of one worker among six. */
async function shrink(box: Sandbox, { id }: Pane) {
  const client = await box.connect()
  client.sendText(JSON.stringify({ type: 'attach', stream: 1, paneId: id }))
  client.sendText(JSON.stringify({ type: 'fit', stream: 1, cols: 38, rows: 20 }))
  await client.call('list', {})
}

async function refusalOfSend(box: Sandbox, { id }: Pane) {
  const { stdout } = await box.run(['send', id, 'intruder', '--json'])
  return JSON.parse(stdout).error?.code
}

for (const agent of REAL_AGENTS) {
  const test = testWith(agent)

  test.describe(agent.kind, () => {
    test('calls a tool as its own pane, only suggests a name, and gets no prompt in a picker during a turn', async ({
      rig,
      box,
    }) => {
      const answers: any[] = []
      rig.model.script('name yourself', function* () {
        answers.push(yield { tool: 'rename', input: { target: '.', name: 'Suggested' } })
        answers.push(yield { tool: 'rename', input: { target: '.', name: 'Second thoughts' } })
        answers.push(yield { tool: 'show', input: { target: 'nobody' } })
        return 'Named.\n\n```\n  two  spaces\n```'
      })
      const pane = await rig.open('--', ...agent.askFirst)
      await rig.approveAll(await rig.send(pane, 'name yourself', '--wait'))

      expect(answers).toMatchObject([
        { accepted: true, name: { text: 'Suggested', source: 'agent' } },
        { accepted: false, name: { text: 'Suggested' }, reason: expect.stringContaining('earlier suggestion') },
        { error: { code: 'NOT_FOUND' } },
      ])
      expect((await box.show(pane.id)).title).toBe('Suggested')
      expect((await box.json(['reply', 'Suggested'])).text).toBe('Named.\n\n```\n  two  spaces\n```')

      rig.model.hold('slow prompt')
      await rig.send(pane, 'slow prompt')
      await rig.send(pane, agent.picker.command)
      await box.waitForText(pane.id, agent.picker.text)
      expect(await refusalOfSend(box, pane)).toBe('BLOCKED')
    })

    test("asks the user before a tool opens a pane, past a proxy, and the new pane has the agent's variables", async ({
      rig,
      box,
    }) => {
      rig.model.script('open a shell', function* () {
        yield { tool: 'spawn', input: { kind: 'shell', name: 'Probe', args: ['sh', '-c', 'echo "got $ONLY_HERE"'] } }
        return 'Opened.'
      })
      const { id } = await box.json(['spawn', agent.kind, '--', ...agent.askFirst], {
        ONLY_HERE: 'it',
        // It would refuse whatever was sent through it.
        HTTP_PROXY: rig.model.url,
        no_proxy: 'corp.example',
        ...agent.askForTools,
      })
      const lead = await box.waitForState(id, 'idle')
      expect(await rig.send(lead, 'open a shell', '--wait')).toMatchObject({ state: 'blocked' })
      expect((await box.list()).panes).toHaveLength(1)
      expect(await box.refusal(['reply', id])).toMatchObject({ code: 'NO_REPLY' })

      await rig.approve(lead)
      expect(await box.waitForText('Probe', '^got it$')).toMatchObject({
        tabId: lead.tabId,
        startedBy: id,
        cwd: box.project,
      })
    })

    for (const env of [{}, { NO_COLOR: '1' }] as Record<string, string>[]) {
      test(`is never sent a prompt onto a draft, with ${JSON.stringify(env)}`, async ({ rig, box }) => {
        const pane = await box.waitForState((await box.json(['spawn', agent.kind], env)).id, 'idle')
        const refusesAfter = async (keys: string) => {
          await rig.keys(pane, keys)
          expect(await box.refusal(['send', pane.id, 'intruder']), JSON.stringify(keys)).toMatchObject({
            code: 'DRAFT',
          })
        }
        await refusesAfter('half a thought')
        await refusesAfter('\x1b\r')
        expect(await box.screen(pane.id)).toContain('half a thought')
        await rig.keys(pane, '\x03')
        await rig.turn(pane, 'first prompt')

        // In shell mode the prompt would be run as a command.
        await refusesAfter('!')
        await rig.keys(pane, '\x7f')
        const release = rig.model.hold('slow prompt')
        await rig.send(pane, 'slow prompt')
        await rig.send(pane, 'queued prompt')
        await refusesAfter('x')
        await rig.keys(pane, '\x7f')
        await rig.send(pane, 'last prompt')
        expect(await box.refusal(['reply', pane.id])).toMatchObject({ code: 'NO_REPLY' })
        release()
        await expect.poll(() => agent.savedUnder(box, 'last prompt')).toHaveLength(1)
        expect(JSON.stringify(rig.model.asks)).not.toMatch(/intruder|half a thought/)
      })
    }

    test('gives each turn its own reply, after a resume too, and doctor vouches for it', async ({ rig, box }) => {
      const pane = await rig.open('--name', 'Worker')
      for (const number of [1, 2, 3]) {
        await rig.send(pane, `question ${number}`, '--wait')
        expect((await box.run(['reply', pane.id])).stdout.trim()).toBe(`You said: question ${number}`)
      }
      await box.json(['close', pane.id])
      const release = rig.model.hold('new question')
      await box.spawn('--resume', 'Worker', '--prompt', 'new question')
      expect(await box.refusal(['reply', 'Worker'])).toMatchObject({ code: 'NO_REPLY' })
      release()
      await box.waitForState('Worker', 'idle')
      expect((await box.json(['reply', 'Worker'])).text).toBe('Released.')
      const found = (await box.json(['doctor'])).agents.find(({ kind }: any) => kind === agent.kind)
      expect(found).toMatchObject({ identity: 'provable', version: found.testedVersion })
    })
  })
}

const [testClaude, testCodex, testOpenCode] = [testWith(claude), testWith(codex), testWith(opencode)]

testClaude('an agent gets no server when the setting is off', async ({ rig, box }) => {
  await box.json(['settings', 'mcp.enabled', 'false'])
  await rig.turn(await rig.open(), 'what tools have you')
  expect(rig.model.turnsWith('what tools')).toMatchObject([{ offered: [] }])
})

testClaude(
  'claude in a small pane keeps a draft under a long name, and a picker that is cut off',
  async ({ rig, box }) => {
    const pane = await rig.open()
    await shrink(box, pane)
    await rig.send(pane, '/rename a name that is too long for the rule above the input box')
    await box.waitForText(pane.id, '… ─$')
    await rig.keys(pane, 'half a thought')
    expect(await refusalOfSend(box, pane)).toBe('DRAFT')
    await rig.keys(pane, '\x03')

    rig.model.hold('slow prompt')
    await rig.send(pane, 'slow prompt')
    await rig.keys(pane, '/model')
    await box.waitForText(pane.id, '^❯./model')
    await rig.keys(pane, '\r')
    await box.waitForText(pane.id, 'Select model')
    expect(await refusalOfSend(box, pane)).toBe('BLOCKED')
  },
)

for (const [size, rest] of Object.entries({ short: '', long: '\nand more'.repeat(40) })) {
  testClaude(
    `claude has no reply to a ${size} prompt that a hook refuses, and nothing joins it`,
    async ({ rig, box }) => {
      const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: '! grep -q vetoed || exit 2' }] }] }
      const pane = await rig.open('--', '--settings', JSON.stringify({ hooks }))
      const { sessionId } = await rig.turn(pane, 'old question')
      await rig.send(pane, `vetoed question${rest}`, '--wait')
      expect(await box.refusal(['reply', pane.id])).toMatchObject({ code: 'NO_REPLY' })
      expect(await refusalOfSend(box, pane)).toBe('DRAFT')

      await rig.keys(pane, '\x03')
      await rig.send(pane, '/clear')
      await rig.turn(pane, 'other question')
      await claude.resume(rig, pane, sessionId)
      await rig.expectPane(pane).toMatchObject({ sessionId })
      expect((await box.json(['reply', pane.id])).text).toBe('You said: old question')
    },
  )
}

testCodex('codex keeps a draft that begins with blank lines', async ({ rig, box }) => {
  const pane = await rig.open()
  await rig.keys(pane, '\x1b[200~\r\rlater\x1b[201~')
  await box.waitForText(pane.id, 'later')
  await rig.keys(pane, '\x1b[A\x1b[A')
  expect(await refusalOfSend(box, pane)).toBe('DRAFT')
})

testOpenCode('opencode in a small pane has a draft only when it does', async ({ rig, box }) => {
  const pane = await rig.open()
  await shrink(box, pane)
  for (const prompt of ['on the start page', 'in a conversation']) {
    await rig.keys(pane, '\x1b\r\x1b\rlater')
    await box.waitForText(pane.id, 'later')
    await rig.keys(pane, '\x1b[A\x1b[A')
    expect(await refusalOfSend(box, pane)).toBe('DRAFT')
    await rig.keys(pane, '\x03')
    await rig.turn(pane, prompt)
  }
})

testCodex("codex's commands find its secret in no variable and no file", async ({ rig, box }) => {
  rig.model.on('look', { command: 'echo "got [$CALLSIGN_MCP]"' })
  const pane = await rig.open()
  await rig.approveAll(await rig.send(pane, 'look', '--wait'))
  expect(rig.model.asked('afterTool')[0]?.result).toContain('got []')
  const variables = readFileSync(`/proc/${(await box.show(pane.id)).pid}/environ`, 'utf8')
  const secret = /\0CALLSIGN_MCP=(\w+)/.exec(variables)![1]!
  expect((await box.exec('grep', ['-rlF', secret, box.home])).stdout).toBe('')
})

for (const [agent, file, own] of [
  [claude, 'home/shop/.mcp.json', { mcpServers: { callsign: { command: 'callsign', args: ['mcp'] } } }],
  [opencode, 'home/shop/opencode.json', { mcp: { callsign: { type: 'local', command: ['callsign', 'mcp'] } } }],
] as const) {
  testWith(agent)(`${agent.kind} has the tools beside the user's own server of that name`, async ({ rig, box }) => {
    box.write(file, own)
    box.write('home/shop/.claude/settings.local.json', { enableAllProjectMcpServers: true })
    rig.model.on('name yourself', { tool: 'rename', input: { target: '.', name: 'Suggested' } })
    const pane = await rig.open('--', ...agent.askFirst)
    await rig.approveAll(await rig.send(pane, 'name yourself', '--wait'))
    expect((await box.show(pane.id)).title).toBe('Suggested')
  })
}
