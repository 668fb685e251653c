import { expect } from '@playwright/test'
import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Pane } from '../../src-shared/model.ts'
import { followChat, gist } from '../support/chat-follower.ts'
import { isRunning, type Sandbox } from '../support/sandbox.ts'
import { testWith } from './fixtures.ts'
import { claude, codex, opencode } from './real-agents.ts'

async function makeRepository(box: Sandbox, folder: string) {
  await box.exec('git', ['init', '-q', folder])
  await box.exec('git', [
    '-C',
    folder,
    '-c',
    'user.name=a',
    '-c',
    'user.email=a@b',
    'commit',
    '--allow-empty',
    '-m',
    'x',
  ])
  return folder
}

async function expectChoices(box: Sandbox, { id }: Pane, choices: object) {
  const shown = await followChat(box, id)
  await expect.poll(() => shown.state).toMatchObject(choices)
  shown.close()
}

for (const agent of [claude, codex]) {
  testWith(agent)(`${agent.kind} as a chat asks about a folder where its terminal does`, async ({ box }) => {
    const statesIn = async (...options: string[]) => {
      const panes = await Promise.all([[], ['--chat']].map((mode) => box.spawn(agent.kind, ...mode, ...options)))
      const states = await Promise.all(panes.map(async ({ id }) => (await box.waitForState(id, 'idle,blocked')).state))
      await Promise.all(panes.map(({ id }) => box.call('close', { target: id })))
      return states.join()
    }
    expect(await statesIn('--cwd', box.folder('home/shop/plain'))).toBe('idle,idle')
    expect(await statesIn('--cwd', await makeRepository(box, box.folder('home/shop/cloned')))).toBe('blocked,blocked')
    // Codex's terminal asks only about a repository.
    expect(await statesIn('--cwd', box.folder('elsewhere'))).toMatch(/,blocked$/)
    await makeRepository(box, box.project)
    await box.exec('git', ['worktree', 'add', join(box.root, 'linked')])
    expect(await statesIn('--cwd', join(box.root, 'linked'))).toBe('idle,idle')
  })
}

const test = testWith(claude)

test("nothing of a folder's runs until it is trusted, which is then remembered", async ({ rig, box }) => {
  const [cwd, ran] = [box.folder('downloaded'), join(box.root, 'ran')]
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${ran}` }] }] }
  box.write('downloaded/.claude/settings.json', { hooks })
  const pane = await box.spawn('claude', '--chat', '--cwd', cwd, '--prompt', 'Look around')
  expect(pane).toMatchObject({ state: 'blocked', asking: { kind: 'question', text: expect.stringContaining(cwd) } })
  expect(pane.pid).toBeUndefined()
  expect(await box.refusal(['answer', pane.id, 'allow'], { CALLSIGN_PANE: pane.id })).toMatchObject({
    code: 'UNAUTHORIZED',
  })
  expect(await box.json(['answer', pane.id, 'deny'])).toMatchObject({ state: 'failed' })
  expect(await box.json(['retry', pane.id])).toMatchObject({ state: 'blocked' })
  expect(existsSync(ran)).toBe(false)

  await box.json(['answer', pane.id, 'allow'])
  expect(await box.waitForState(pane.id, 'idle')).toMatchObject({ title: 'Look around', lastTurn: { outcome: 'done' } })
  expect(rig.model.turnsWith('Look around')).toHaveLength(1)
  expect(existsSync(ran)).toBe(true)
  await box.restart()
  await rig.open('--chat', '--cwd', cwd)
})

testWith(claude, { coreEnv: { ANTHROPIC_API_KEY: '' } })(
  'signed out, a chat says so and opens the terminal',
  async ({ box }) => {
    box.env['ANTHROPIC_API_KEY'] = ''
    const { id } = await box.spawn('claude', '--chat', '--name', 'Mine')
    expect((await box.waitForState(id, 'blocked')).asking?.text).toContain('not signed in')
    expect(await box.json(['answer', id, 'terminal'])).toMatchObject({ mode: 'terminal', title: 'Mine' })
    await box.waitForText(id, '/login')
  },
)

for (const agent of [codex, opencode]) {
  testWith(agent)(`${agent.kind} as a chat says when its login is refused`, async ({ rig, box }) => {
    rig.model.on('Hello', { status: 401 })
    const pane = await rig.open('--chat')
    expect(await box.refusal(['send', pane.id, 'Hello', '--wait'])).toMatchObject({ code: 'TURN_FAILED' })
    expect((await box.waitForState(pane.id, 'blocked')).asking?.text).toContain('not signed in')
    expect(await box.json(['answer', pane.id, 'deny'])).toMatchObject({ state: 'idle' })
  })
}

test('a switch asks before it drops anything, keeps the mode, and goes back if it fails', async ({ rig, box }) => {
  const broken = join(box.root, 'broken')
  const wrapper = `[ "$1" = -p ] && [ -e ${broken} ] && { echo 'No such protocol' >&2; exit 2; }\nexec ${claude.executable} "$@"`
  box.write('data/settings.json', {
    naming: { generate: false },
    agents: { claude: { command: box.script('mine', wrapper) } },
  })
  const pane = await rig.open('--', ...claude.askFirst)
  const { sessionId } = await rig.turn(pane, 'Hello')
  await rig.keys(pane, '\x1b[Z')
  await box.waitForText(pane.id, 'accept edits on')
  await rig.keys(pane, 'half a thought')
  await box.waitForText(pane.id, 'half a thought')
  expect(await box.refusal(['mode', pane.id, 'chat'])).toMatchObject({
    code: 'WOULD_LOSE_WORK',
    message: expect.stringContaining('input box'),
  })

  writeFileSync(broken, '')
  expect(await box.refusal(['mode', pane.id, 'chat', '--force'])).toMatchObject({
    code: 'EXITED',
    message: expect.stringContaining('No such protocol'),
  })
  expect(await box.show(pane.id)).toMatchObject({ mode: 'terminal', state: 'idle', sessionId })
  await box.waitForText(pane.id, 'accept edits on')

  await box.exec('rm', [broken])
  rig.model.hold('Think')
  await rig.send(pane, 'Think')
  await expect.poll(() => claude.savedUnder(box, 'Think')).toEqual([sessionId])
  expect(await box.json(['mode', pane.id, 'chat', '--force'])).toMatchObject({
    mode: 'chat',
    sessionId,
    lastTurn: { outcome: 'interrupted' },
  })
  await expectChoices(box, pane, { permissionMode: 'acceptEdits', model: 'default' })
})

test('plan mode that was chosen before any turn holds in the chat, until its plan is approved', async ({
  rig,
  box,
}) => {
  const pane = await rig.open('--', '--permission-mode', 'acceptEdits')
  await rig.keys(pane, '\x1b[Z')
  await box.waitForText(pane.id, 'plan mode on')
  await box.json(['mode', pane.id, 'chat'])
  await expectChoices(box, pane, { permissionMode: 'plan' })

  await rig.turn(pane, 'Hello')
  const [transcript = ''] = globSync(`${box.home}/.claude/projects/*/*.jsonl`)
  box.write(`home/${/\.claude\/plans\/[\w-]+\.md/.exec(readFileSync(transcript, 'utf8'))?.[0]}`, 'Step one')
  rig.model.on('Plan it', { plan: 'Step one' })
  expect((await rig.send(pane, 'Plan it', '--wait')).asking?.text).toBe('Go ahead with this plan?\nStep one')
  await box.json(['answer', pane.id, 'allow'])
  await expectChoices(box, pane, { permissionMode: 'default' })
})

testWith(codex)("a switch keeps a mode of Codex's that is none of the chat's own", async ({ rig, box }) => {
  const profile = [
    '-c',
    'default_permissions="mine"',
    '-c',
    `permissions.mine.filesystem={"${box.folder('only')}"="write",":root"="read"}`,
  ]
  const bounded = await rig.open('--chat', '--', ...profile)
  await rig.turn(bounded, 'Within bounds')
  for (const mode of ['terminal', 'chat']) await box.json(['mode', bounded.id, mode])
  await expectChoices(box, bounded, { permissionMode: '@mine/on-request' })

  const pane = await rig.open('--', '--yolo')
  await rig.turn(pane, 'Hello')
  await rig.send(pane, '/permissions')
  await rig.answer(pane, '2', 'Approve for me')
  await expect.poll(() => codex.savedUnder(box, '"approvals_reviewer":"auto_review"')).toHaveLength(1)
  await box.json(['mode', pane.id, 'chat', '--force'])
  await expectChoices(box, pane, { permissionMode: 'workspace-write/on-request/auto_review' })
})

testWith(opencode)(
  'OpenCode as a chat says what it refuses and what it asks, and keeps its choices',
  async ({ rig, box }) => {
    box.write('home/shop/opencode.json', { permission: { 'callsign_*': 'ask' } })
    const pane = await rig.open('--chat', '--', '--agent', 'nobody')
    expect(await box.refusal(['send', pane.id, 'Hello'])).toMatchObject({
      message: expect.stringContaining('Agent not found'),
    })

    await box.call('chatChoose', { target: pane.id, permissionMode: 'build', model: 'loopback/other' })
    rig.model.on('Delegate', { subAgent: 'Look it up' })
    rig.model.on('Look it up', { tool: 'show', input: { target: 'Some pane' } })
    expect((await rig.send(pane, 'Delegate', '--wait')).asking?.text).toContain('target: Some pane')
    expect(await box.json(['interrupt', pane.id])).toMatchObject({ state: 'idle' })

    await box.call('chatChoose', { target: pane.id, permissionMode: 'plan' })
    for (const mode of ['terminal', 'chat']) await box.json(['mode', pane.id, mode])
    await expectChoices(box, pane, { permissionMode: 'plan', model: 'loopback/other' })
  },
)

test('an agent that was typed into a shell becomes a chat once the user agrees to end that shell', async ({
  rig,
  box,
}) => {
  const shell = await box.spawn('shell')
  expect(await box.refusal(['mode', shell.id, 'chat'])).toMatchObject({ code: 'UNSUPPORTED' })
  await rig.send(shell, 'claude')
  await box.waitForState(shell.id, 'idle')
  const { sessionId } = await rig.turn(shell, 'Hello')
  expect(await box.refusal(['mode', shell.id, 'chat'])).toMatchObject({
    message: expect.stringContaining('end the shell'),
  })
  expect(await box.json(['mode', shell.id, 'chat', '--force'])).toMatchObject({ mode: 'chat', sessionId })
  expect((await rig.turn(shell, 'Again')).sessionId).toBe(sessionId)
})

test("a chat runs its worktree's set-up first, and keeps its draft and messages when its agent dies", async ({
  rig,
  box,
}) => {
  await makeRepository(box, box.project)
  const setup = 'echo Type go; read word; echo $word > ready'
  const options = ['--chat', '--worktree', 'task', '--setup', setup, '--prompt', 'Begin']
  const pane = await box.spawn('claude', ...options)
  const shown = await followChat(box, pane.id)
  await expect.poll(() => shown.state).toMatchObject({ showsTerminal: true, outbox: [{ text: 'Begin' }] })
  await box.waitForText(pane.id, 'Type go')
  shown.close()
  await box.killCore()
  await box.startCore()
  await rig.keys(pane, 'go\r')
  const ready = await box.waitForState(pane.id, 'idle')
  expect(readFileSync(join(ready.cwd, 'ready'), 'utf8')).toBe('go\n')
  expect(ready).toMatchObject({ worktree: { branch: 'task' }, lastTurn: { outcome: 'done' } })
  expect(await box.refusal(['send', pane.id, '--raw', 'x'])).toMatchObject({ code: 'UNSUPPORTED' })

  rig.model.hold('Think')
  await rig.send(pane, 'Think')
  await rig.send(pane, 'And this')
  await box.call('chatDraft', { target: pane.id, text: 'Half a thought' })
  process.kill(ready.pid!, 'SIGKILL')
  expect(await box.waitForState(pane.id, 'exited')).toMatchObject({ lastTurn: { outcome: 'failed' } })
  await box.restart()
  const after = await followChat(box, pane.id)
  await expect
    .poll(() => after.state)
    .toMatchObject({ draft: 'Half a thought', outbox: [{ text: 'And this', unsent: expect.any(String) }] })
  await box.call('chatUnsent', { target: pane.id, id: after.state!.outbox[0]!.id, action: 'send' })
  await expect.poll(() => after.items.map(gist)).toContain('reply: You said: And this')
  after.close()

  const { pid } = await box.waitForState(pane.id, 'idle')
  await box.json(['close', pane.id])
  expect(isRunning(pid!)).toBe(false)
  expect(await box.json<Pane>(['spawn', '--chat', '--resume', 'Begin'])).toMatchObject({
    mode: 'chat',
    sessionId: ready.sessionId,
  })
})

testWith(codex)(
  'Codex as a chat asks whether to go ahead with its plan, and then asks before it writes',
  async ({ rig, box }) => {
    const pane = await rig.open('--chat')
    const shown = await followChat(box, pane.id)
    await box.call('chatChoose', { target: pane.id, permissionMode: 'plan' })
    rig.model.on('Think', { plan: '1. Test it' })
    await rig.send(pane, 'Think', '--wait')
    expect((await box.waitForState(pane.id, 'blocked')).asking?.text).toContain('1. Test it')
    await box.json(['answer', pane.id, 'allow'])
    await expect.poll(() => shown.items.map(gist)).toContain('reply: You said: Implement the plan.')
    await expect.poll(() => shown.state?.permissionMode).toBe('read-only/on-request')
    expect((await box.waitForState(pane.id, 'idle')).asking).toBeUndefined()
    shown.close()
  },
)
