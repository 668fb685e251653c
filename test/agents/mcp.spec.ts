import { expect } from '@playwright/test'
import { testWith } from './fixtures.ts'
import { REAL_AGENTS } from './real-agents.ts'

for (const agent of REAL_AGENTS) {
  const test = testWith(agent)

  test.describe(agent.kind, () => {
    test('calls a tool as its own pane, and its rename is a suggestion', async ({ rig, box }) => {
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
    })

    test("asks the user before a tool opens a pane, and the new pane has the agent's variables", async ({
      rig,
      box,
    }) => {
      rig.model.script('open a shell', function* () {
        yield { tool: 'spawn', input: { kind: 'shell', name: 'Probe', args: ['sh', '-c', 'echo "got $ONLY_HERE"'] } }
        return 'Opened.'
      })
      const { id } = await box.json(['spawn', agent.kind, '--', ...agent.askFirst], {
        ONLY_HERE: 'it',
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

    test('gets no server when the setting is off', async ({ rig, box }) => {
      await box.json(['settings', 'mcp.enabled', 'false'])
      await rig.turn(await rig.open(), 'what tools have you')
      expect(rig.model.turnsWith('what tools')).toMatchObject([{ offered: [] }])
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

    test('gives each of several quick turns its own reply, and doctor vouches for it', async ({ rig, box }) => {
      const pane = await rig.open()
      for (const number of [1, 2, 3]) {
        await rig.send(pane, `question ${number}`, '--wait')
        expect((await box.run(['reply', pane.id])).stdout.trim()).toBe(`You said: question ${number}`)
      }
      const found = (await box.json(['doctor'])).agents.find(({ kind }: any) => kind === agent.kind)
      expect(found).toMatchObject({ identity: 'provable', version: found.testedVersion })
    })
  })
}
