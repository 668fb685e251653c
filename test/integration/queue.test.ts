import { expect } from 'vitest'
import { connectMcp } from '../support/mcp.ts'
import { promptedAgent } from '../support/prompted-agent.ts'
import { Checkout } from '../support/repository.ts'
import { test } from './fixtures.ts'

test('queued prompts can be listed, changed and paused, and then run in order across a kill', async ({ box }) => {
  const agent = await promptedAgent(box, 'Auth')
  await box.json(['send', 'Auth', 'first'])
  for (const text of ['a', 'b', 'c']) await box.json(['send', 'Auth', text, '--queue'])
  expect((await box.run(['send', 'Auth', '--queue'], {}, 'd\n')).stdout).toContain('working (4 queued)')
  await box.json(['queue', 'edit', 'Auth', '2', 'b, but better'])
  const { queued } = await box.json(['queue', 'move', 'Auth', '4', '1'])
  await box.json(['queue', 'remove', 'Auth', queued[1].id])
  await box.json(['queue', 'pause', 'Auth'])
  expect((await box.run(['queue', 'list', 'Auth'])).stdout.replaceAll(/q-\w+/g, 'ID')).toBe(
    '1  ID  d\n2  ID  b, but better\n3  ID  c\nPaused. You paused it.\n',
  )
  expect(await box.refusal(['queue', 'remove', 'Auth', queued[1].id])).toMatchObject({ code: 'NOT_FOUND' })
  expect(await box.refusal(['queue', 'move', 'Auth', '1', '4'])).toMatchObject({ code: 'INVALID_INPUT' })
  expect(await box.refusal(['send', 'Auth', 'e', '--queue', '--wait'])).toMatchObject({ code: 'USAGE' })
  await using mcp = await connectMcp(box)
  expect(await mcp.use('queue_resume', { target: 'Auth' })).toMatchObject({ error: { code: 'UNSUPPORTED' } })

  await box.json(['queue', 'resume', 'Auth'])
  await box.killCore()
  await agent.endTurn()
  await box.serve()
  const atRest = box.waitForState('Auth', 'idle').then(agent.prompts)
  for (let turn = 0; turn < 3; turn++) await agent.endTurn()
  expect(await atRest).toEqual(['first', 'd', 'b, but better', 'c'])
})

test("a hold on a prompt ends with its window's connection", async ({ box }) => {
  const agent = await promptedAgent(box, 'Auth')
  await box.json(['send', 'Auth', 'first'])
  await box.json(['send', 'Auth', 'second', '--queue'])
  const client = await box.connect()
  await client.call('queueHold', { target: 'Auth', item: '1', isHeld: true })
  await agent.endTurn()
  await expect.poll(() => box.show('Auth')).toMatchObject({ state: 'idle' })
  const { message } = await box.refusal(['wait', 'Auth', '--state', 'idle', '--timeout', '0'])
  expect(message).toContain('between queued prompts (The next prompt is being edited.)')
  client.close()
  await expect.poll(agent.prompts).toEqual(['first', 'second'])
})

test('`--also` gives each its result, and a pane that is named twice the text once', async ({ box }) => {
  const [auth, billing] = [await promptedAgent(box, 'Auth'), await promptedAgent(box, 'Billing')]
  await box.spawn('shell', '--name', 'Shell')
  const sent = box.json(['send', 'Auth', 'first', '--also', 'Billing', '--wait'])
  await Promise.all([auth.endTurn(), billing.endTurn()])
  const done = { state: 'idle', lastTurn: { outcome: 'done' } }
  expect(await sent).toMatchObject({
    results: [
      { target: 'Auth', pane: done },
      { target: 'Billing', pane: done },
    ],
  })

  const { stdout, code } = await box.run([
    'send',
    'Auth',
    'touch ran',
    '--queue',
    '--json',
    '--also',
    'Nobody',
    auth.id,
    'Shell',
  ])
  expect([code, JSON.parse(stdout).results]).toMatchObject([
    1,
    [
      { target: 'Auth', pane: { id: auth.id } },
      { target: 'Nobody', error: { code: 'NOT_FOUND' } },
      { target: auth.id, pane: { id: auth.id } },
      { target: 'Shell', error: { code: 'UNSUPPORTED' } },
    ],
  ])
  await auth.endTurn()
  await box.waitForState('Auth', 'idle')
  expect(auth.prompts()).toEqual(['first', 'touch ran'])
})

test('a removal and a stop say that there are queued prompts, which a stop keeps', async ({ box }) => {
  Checkout.init(box)
  await promptedAgent(box, 'Auth', '--worktree', 'auth')
  await box.json(['send', 'Auth', 'first'])
  await box.json(['send', 'Auth', 'second', '--queue'])
  expect((await box.json(['stop'])).cutOff).toMatchObject([{ doing: 'working, with 1 queued prompt' }])
  await box.serve()
  expect(await box.show('Auth')).toMatchObject({ queued: [{ text: 'second' }], queuePaused: expect.any(String) })
  expect((await box.refusal(['worktree', 'remove', 'auth'])).message).toContain('with 1 queued prompt')
})
