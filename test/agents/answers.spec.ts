import { expect } from '@playwright/test'
import { existsSync, globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Pane } from '../../src-shared/model.ts'
import { inboxItem, openInbox, pressFor } from '../support/inbox-parts.ts'
import { testWith, type Rig } from './fixtures.ts'
import { claude, codex, opencode, REAL_AGENTS } from './real-agents.ts'

const made = ({ box }: Rig, ...names: string[]) => names.filter((name) => existsSync(join(box.project, name)))
const lastResult = ({ model }: Rig) => model.asked('afterTool').at(-1)?.result

/** Once it asks about this. */
async function asking({ box }: Rig, { id }: Pane, text: string) {
  await expect
    .poll(async () => (await box.show(id)).asking?.text ?? box.screen(id).then((all) => [all]))
    .toContain(text)
  return (await box.show(id)).asking!
}

async function prompted(rig: Rig, pane: Pane, prompt: string, text: string) {
  await rig.send(pane, prompt)
  return asking(rig, pane, text)
}

const answer = ({ box }: Rig, { id }: Pane, ...words: string[]) => box.json<Pane>(['answer', id, ...words])

for (const agent of REAL_AGENTS) {
  const { kind } = agent
  testWith(agent)(`${kind} in a terminal is answered and interrupted from the command line`, async ({ rig, box }) => {
    const names = ['by-key', 'allowed', 'denied', 'dropped']
    const touch = (name: string) => ({ command: `touch ${name}` })
    const pane = await rig.open('--', ...agent.askFirst)
    expect(await box.json(['interrupt', pane.id])).toMatchObject({ state: 'idle' })

    rig.model.play('Make three', [touch('by-key'), touch('allowed'), touch('denied')])
    const first = await prompted(rig, pane, 'Make three', 'touch by-key')
    expect(first.kind).toBe('permission')
    await rig.answer(pane, '\r')
    const second = await asking(rig, pane, 'touch allowed')
    expect(await box.refusal(['answer', pane.id, 'allow', '--request', first.id])).toMatchObject({ code: 'NOT_ASKING' })

    await box.killCore()
    await box.startCore()
    expect(await box.show(pane.id)).toMatchObject({ state: 'blocked', asking: second })
    expect(made(rig, ...names)).toEqual(['by-key'])
    expect((await answer(rig, pane, 'allow', '--request', second.id)).asking?.id).not.toBe(second.id)
    await asking(rig, pane, 'touch denied')
    await answer(rig, pane, 'deny', '--text', 'Use the staging database')
    await box.waitForState(pane.id, 'idle')
    expect(JSON.stringify([...rig.model.asked('turn'), ...rig.model.asked('afterTool')])).toContain(
      'Use the staging database',
    )

    rig.model.on('Make one', touch('dropped'))
    await rig.send(pane, 'Make one', '--wait')
    expect(await box.json(['interrupt', pane.id])).toMatchObject({
      state: 'idle',
      lastTurn: { outcome: 'interrupted' },
    })
    expect(made(rig, ...names)).toEqual(['by-key', 'allowed'])

    rig.model.hold('Take long')
    await rig.send(pane, 'Take long,\nand longer')
    await expect.poll(() => rig.model.turnsWith('Take long')).toHaveLength(1)
    expect(await box.json(['interrupt', pane.id])).toMatchObject({
      state: 'idle',
      lastTurn: { outcome: 'interrupted' },
    })

    // Codex asks only when it plans.
    if (kind === 'codex') await rig.send(pane, '/plan')
    const andThen = [{ question: 'Which colours?', options: ['Red', 'Green', 'Blue'], multiple: kind !== 'codex' }]
    rig.model.on('Choose', {
      question: 'Which database?',
      options: ['Postgres', 'SQLite'],
      andThen: [...andThen, { question: 'Which name?', options: ['Shop', 'Store'] }],
    })
    const question = await prompted(rig, pane, 'Choose', 'Which database?')
    expect(question).toMatchObject({
      kind: 'question',
      text: 'Which database?',
      choices: [{ label: 'Postgres' }, { label: 'SQLite' }],
    })
    expect((await answer(rig, pane, 'sqlite', '--request', question.id)).asking?.text).toBe('Which colours?')
    expect(await box.refusal(['answer', pane.id, 'Red', '--request', question.id])).toMatchObject({
      code: 'NOT_ASKING',
    })
    await answer(rig, pane, ...(kind === 'codex' ? ['Blue'] : ['Red', 'Blue']))
    await answer(rig, pane, '--text', 'Corner café')
    await box.waitForState(pane.id, 'idle')
    for (const said of ['SQLite', 'Blue', 'Corner café']) expect(lastResult(rig)).toContain(said)

    await rig.send(pane, 'Take long again')
    await rig.keys(pane, 'my draft')
    await box.waitForText(pane.id, 'my draft')
    await Promise.all([box.json(['interrupt', pane.id]), box.json(['interrupt', pane.id])])
    expect(await box.show(pane.id)).toMatchObject({ state: 'idle', pid: pane.pid })
    expect(await box.screen(pane.id)).toContain('my draft')
  })
}

testWith(claude)(
  "Claude Code's plan, sub-agent and calls made at once are answered, when typed into a shell",
  async ({ rig, box }) => {
    const pane = await box.spawn('shell')
    await rig.send(pane, 'claude --permission-mode manual')
    await box.waitForState(pane.id, 'idle')

    const [one, two, three] = ['one', 'two', 'three'].map((name) => box.write(`elsewhere/${name}`, `Text of ${name}`))
    rig.model.on('Read all', { atOnce: [one, two, three].map((path) => ({ read: path! })) })
    const first = await prompted(rig, pane, 'Read all', one!)
    await rig.answer(pane, '\r')
    await asking(rig, pane, two!)
    expect(await box.refusal(['answer', pane.id, 'allow', '--request', first.id])).toMatchObject({ code: 'NOT_ASKING' })
    expect((await answer(rig, pane, 'deny')).asking?.text).toContain(three)
    await answer(rig, pane, 'always-1')
    await box.waitForState(pane.id, 'idle')
    // It writes its transcripts a moment after it has come to rest.
    await expect
      .poll(() => ['one', 'two', 'three'].map((name) => claude.savedUnder(box, `Text of ${name}`).length))
      .toEqual([1, 0, 1])
    rig.model.on('Read again', { read: two! })
    expect(await rig.send(pane, 'Read again', '--wait')).toMatchObject({ state: 'idle' })

    // Its dialog opens only once the hook has returned.
    rig.model.on('Delegate', { subAgent: 'Help me' })
    rig.model.on('Help me', {
      atOnce: [{ command: 'touch helped' }, { command: 'touch refused' }],
    })
    await prompted(rig, pane, 'Delegate', 'touch helped')
    await box.waitForText(pane.id, 'Do you want to proceed')
    await answer(rig, pane, 'allow')
    await asking(rig, pane, 'touch refused')
    await answer(rig, pane, 'deny', '--text', 'Not that one')
    await box.waitForState(pane.id, 'idle')
    expect(made(rig, 'helped', 'refused')).toEqual(['helped'])
    const logsAt = (pattern: string) =>
      globSync(`${box.home}/.claude/${pattern}`).map((log) => readFileSync(log, 'utf8'))
    await expect.poll(() => logsAt('**/subagents/*.jsonl')).toEqual([expect.stringContaining('Not that one')])

    // Esc leaves it running.
    rig.model.on('Hand it off', { subAgent: 'Never finish' })
    rig.model.hold('Never finish')
    await rig.send(pane, 'Hand it off')
    await box.waitForText(pane.id, 'Waiting for 1 background agent')
    expect(await box.json(['interrupt', pane.id])).toMatchObject({
      state: 'idle',
      lastTurn: { outcome: 'interrupted' },
    })

    await rig.send(pane, '/plan')
    await rig.send(pane, 'Hello', '--wait')
    const planFile = () => /\.claude\/plans\/[\w-]+\.md/.exec(logsAt('projects/*/*.jsonl').join())?.[0]
    await expect.poll(planFile).toBeDefined()
    box.write(`home/${planFile()}`, 'Step one')
    rig.model.on('Plan it', { plan: 'Step one' })
    await prompted(rig, pane, 'Plan it', 'Go ahead with this plan?\nStep one')
    await answer(rig, pane, 'always-1')
    await box.waitForText(pane.id, 'accept edits on')
  },
)

testWith(codex)(
  "Codex's edits, tools, plan and calls made at once are answered, when typed into a shell",
  async ({ rig, box }) => {
    const pane = await box.spawn('shell')
    await rig.send(pane, 'codex --sandbox read-only --enable code_mode')
    await box.waitForState(pane.id, 'idle')

    // The second is too long for the screen.
    const long = `${'true\n'.repeat(60)}touch long`
    rig.model.on('Make both', { atOnce: [{ command: 'touch short' }, { command: long }] })
    await prompted(rig, pane, 'Make both', 'touch')
    await answer(rig, pane, 'allow')
    await asking(rig, pane, 'touch')
    await answer(rig, pane, 'allow')
    await box.waitForState(pane.id, 'idle')
    expect(made(rig, 'short', 'long')).toHaveLength(2)

    // Its rollout has only the code, and its dialog leaves out the folder.
    const workdir = box.folder('home/other')
    const call = `{ cmd: 'touch ' + 6 * 7, workdir: '${workdir}', sandbox_permissions: 'require_escalated', justification: 'May I?' }`
    rig.model.on('Work it out', { code: `await tools.exec_command(${call})` })
    expect((await prompted(rig, pane, 'Work it out', 'touch 42')).text).toContain(`folder: ${workdir}`)
    expect(await answer(rig, pane, 'deny')).not.toHaveProperty('asking')
    await box.waitForState(pane.id, 'idle')

    const path = box.write('home/shop/notes.txt', 'one\n')
    rig.model.play('Edit it', [
      { edit: { path, from: 'one', to: 'two' } },
      { edit: { path, from: 'two', to: 'three' } },
    ])
    await prompted(rig, pane, 'Edit it', 'Make these edits?')
    expect((await box.call('request', { target: pane.id })).request?.tool?.diffs).toEqual([
      { path, change: 'changed', patch: '@@\n-one\n+two' },
    ])
    await answer(rig, pane, 'session')
    await box.waitForState(pane.id, 'idle')
    expect(readFileSync(path, 'utf8')).toBe('three\n')

    rig.model.on('Open one', { tool: 'spawn', input: { kind: 'shell', name: 'Opened' } })
    await prompted(rig, pane, 'Open one', 'name: Opened')
    await answer(rig, pane, 'allow')
    await box.waitForState(pane.id, 'idle')
    expect(await box.show('Opened')).toMatchObject({ kind: 'shell' })

    rig.model.on('Delegate', { subAgent: 'Help me' })
    rig.model.on('Help me', { command: 'touch helped' })
    await prompted(rig, pane, 'Delegate', 'touch helped')
    await answer(rig, pane, 'always')
    await expect.poll(() => made(rig, 'helped')).toEqual(['helped'])
    await box.waitForState(pane.id, 'idle')

    await rig.send(pane, '/plan')
    rig.model.on('Think', { plan: '1. Test it' })
    await rig.send(pane, 'Think')
    expect((await box.waitForState(pane.id, 'blocked')).asking?.text).toBe('Go ahead with this plan?\n1. Test it')
    await rig.send(pane, 'Afterwards', '--queue')
    rig.model.on('Do more', { plan: '2. Ship it' })
    await answer(rig, pane, 'deny', '--text', 'Do more')
    expect((await asking(rig, pane, '2. Ship it')).kind).toBe('permission')
    expect(await box.show(pane.id)).toMatchObject({ queued: [{ text: 'Afterwards' }], queuePaused: expect.any(String) })
    await answer(rig, pane, 'allow')
    await expect.poll(() => rig.model.turnsWith('Implement the plan')).toHaveLength(1)
  },
)

testWith(opencode)(
  "OpenCode's sub-agent and calls made at once are answered, when typed into a shell",
  async ({ rig, box }) => {
    const pane = await box.spawn('shell')
    await rig.send(pane, 'opencode')
    await box.waitForState(pane.id, 'idle')
    rig.model.on('Delegate', { subAgent: 'Help me' })
    rig.model.play('Help me', [
      { atOnce: [{ command: 'touch one' }, { command: 'mkdir two' }] },
      { command: 'touch again' },
    ])
    await rig.send(pane, 'Delegate', '--wait')
    for (const _call of ['one', 'two']) {
      const { id } = await asking(rig, pane, 'Run this command?')
      await answer(rig, pane, 'always', '--request', id)
    }
    await box.waitForState(pane.id, 'idle')
    expect(made(rig, 'one', 'two', 'again')).toHaveLength(3)
  },
)

for (const agent of REAL_AGENTS) {
  testWith(agent)(`${agent.kind} in a terminal is answered from the inbox`, async ({ rig, box, app: { page } }) => {
    const pane = await rig.open('--name', 'Asks', '--', ...agent.askFirst)
    await box.call('focus', { target: (await box.spawn('shell')).id })
    rig.model.on('Make it', { command: 'touch allowed' })
    await rig.send(pane, 'Make it', '--wait')
    await openInbox(page)
    await expect(inboxItem(page, 'Asks')).toContainText('touch allowed')
    await pressFor(page, 'Allow')
    await box.waitForState(pane.id, 'idle')
    expect(made(rig, 'allowed')).toEqual(['allowed'])

    if (agent.kind === 'codex') await rig.send(pane, '/plan')
    rig.model.on('Choose', { question: 'Which database?', options: ['Postgres', 'SQLite'] })
    await rig.send(pane, 'Choose', '--wait')
    await expect(inboxItem(page, 'Asks')).toContainText('Which database?')
    await pressFor(page, 'SQLite')
    await box.waitForState(pane.id, 'idle')
    expect(lastResult(rig)).toContain('SQLite')
  })
}
