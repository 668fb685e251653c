import { expect } from '@playwright/test'
import { readFileSync } from 'node:fs'
import type { Pane } from '../../src-shared/model.ts'
import { Checkout } from '../support/repository.ts'
import { openShell, SHELLS } from '../support/shells.ts'
import { testWith, type Rig } from './fixtures.ts'
import { claude, codex, install, REAL_AGENTS } from './real-agents.ts'

async function fork({ box }: Rig, target: string, ...options: string[]) {
  const { id } = await box.json<Pane>(['fork', target, ...options])
  return box.waitForState(id, 'idle')
}

/** The request that the model got for the turn with this prompt. */
const askFor = ({ model }: Rig, prompt: string) => model.turnsWith(prompt)[0]!

for (const agent of REAL_AGENTS) {
  testWith(agent)(
    `${agent.kind}: a fork holds the earlier turns under its own id and name, through a crash, in a worktree and as a chat`,
    async ({ rig, box }) => {
      const repo = Checkout.init(box)
      const parent = await rig.turn(await rig.open('--name', 'Login', '--', ...agent.otherModel), 'the first words')
      await rig.expectPane(parent).toMatchObject({ name: { sync: 'synced' } })

      const child = await fork(rig, 'Login')
      expect(child).toMatchObject({ kind: agent.kind, mode: 'terminal', cwd: repo.path, forkedFrom: parent.handle })
      expect([undefined, parent.sessionId]).not.toContain(child.sessionId)
      await rig.turn(parent, 'only the parent')
      // Before its first prompt, and after the parent has gone on.
      await box.crash()
      expect((await rig.turn(child, 'only the fork')).sessionId).toBe(child.sessionId)
      const { sent, model } = askFor(rig, 'only the fork')
      expect(sent).toContain('You said: the first words')
      expect(sent).not.toContain('only the parent')
      expect(model).toBe('other')

      await box.call('close', { target: parent.id })
      repo.write({ 'notes.txt': 'uncommitted\n' })
      const chat = await fork(rig, 'Login', '--mode', 'chat', '--worktree', 'try', '--name', 'Try')
      expect(chat).toMatchObject({ mode: 'chat', worktree: { branch: 'try' }, forkedFrom: parent.handle })
      expect((await box.screen(chat.id)).match(/^> .*/gm)).toEqual(['> the first words', '> only the parent'])
      expect((await rig.turn(chat, 'in the worktree')).cwd).toBe(chat.worktree?.path)
      const elsewhere = askFor(rig, 'in the worktree')
      expect(elsewhere.sent).toContain('You said: only the parent')
      expect(elsewhere.sent).toContain(`It now works in ${chat.cwd}`)
      expect(elsewhere.sent).not.toContain('only the fork')
      expect(elsewhere.model).toBe('other')

      const listed = async () =>
        (await box.history()).conversations.map(({ name, forkedFrom, directory }) => {
          return [name.text, name.source, name.sync, forkedFrom, directory]
        })
      await expect.poll(listed).toEqual([
        ['Try', 'user', 'synced', parent.handle, chat.cwd],
        ['Login (fork)', 'generated', 'synced', parent.handle, repo.path],
        ['Login', 'user', 'synced', undefined, repo.path],
      ])
    },
  )

  testWith(agent)(
    `${agent.kind}: a chat in mid-turn is forked as a chat, and goes on with its turn`,
    async ({ rig, box }) => {
      const parent = await rig.open('--chat')
      expect(await box.refusal(['fork', parent.id])).toMatchObject({ code: 'UNKNOWN_SESSION' })
      await rig.turn(parent, 'the first words')
      const release = rig.model.hold('the slow one')
      await rig.send(parent, 'the slow one')
      await expect.poll(() => rig.model.turnsWith('the slow one')).toHaveLength(1)

      const child = await box.json(['fork', parent.id])
      expect(child).toMatchObject({
        mode: 'chat',
        title: 'the first words (fork)',
        warning: expect.stringContaining('is in a turn'),
      })
      await rig.turn(child, 'meanwhile')
      expect(askFor(rig, 'meanwhile').sent).toContain('You said: the first words')
      expect(await box.show(child.id)).toMatchObject({ name: { text: 'the first words (fork)', source: 'generated' } })
      release()
      expect(await box.waitForState(parent.id, 'idle')).toMatchObject({ lastTurn: { outcome: 'done' } })
    },
  )
}

testWith(codex)("codex: a fork keeps the model provider of its parent's profile", async ({ rig, box }) => {
  const provider = `{ name = "second", base_url = "${rig.model.url}/v1", wire_api = "responses" }`
  box.write('home/.codex/work.config.toml', `model_provider = "second"\nmodel_providers.second = ${provider}`)
  const parent = await rig.turn(await rig.open('--', '--profile', 'work'), 'the first words')
  await rig.turn(await fork(rig, parent.id), 'go on')
  expect(askFor(rig, 'go on').sent).toContain('You said: the first words')
})

testWith(claude)('Claude Code, typed into a shell, is forked and is handed over to Codex', async ({ rig, box }) => {
  const repo = Checkout.init(box)
  install(codex, box, rig.model.url)
  const shell = await openShell(box, SHELLS[0]!)
  await rig.send(shell, 'claude --model other')
  await box.waitForState(shell.id, 'idle')
  const parent = await rig.turn(shell, 'mend the login')
  repo.write({ 'login.js': 'half done\n' })

  const child = await fork(rig, parent.id, '--name', 'Own name')
  await rig.turn(child, 'go on')
  expect(askFor(rig, 'go on')).toMatchObject({ model: 'other', sent: expect.stringContaining('mend the login') })
  await rig.send(parent, '/resume')
  await box.waitForText(parent.id, 'Own name')

  const { id } = await box.json<Pane>(['fork', parent.id, '--agent', 'codex'])
  await expect.poll(() => rig.model.turnsWith('You are taking over')).toHaveLength(1)
  const { prompt, sessionId } = askFor(rig, 'You are taking over')
  expect(prompt).toMatch(/> mend the login[^]*> You said: mend the login[^]*login\.js \(untracked/)
  expect(readFileSync(/\S+\.md/.exec(prompt)![0], 'utf8')).toContain('## Claude Code\n\nYou said: mend the login')
  await expect
    .poll(() => box.show(id))
    .toMatchObject({ sessionId, forkedFrom: parent.handle, name: { text: 'mend the login (Codex)', sync: 'synced' } })
})
