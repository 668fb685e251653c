import { existsSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { write } from '../support/agent-stores.ts'
import { connectMcp } from '../support/mcp.ts'
import { Checkout } from '../support/repository.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

/* Only a real agent can fork, which test/agents has. Here the parent is a saved log, and is handed over. */

async function saveParent(box: Sandbox, cwd = box.project) {
  const saved = write.claude(box, { said: ['mend the login', 'It is half done.'], title: 'Login', cwd })
  await box.history()
  return { ...saved, handle: (await box.show('Login')).handle }
}

const handOver = (box: Sandbox, ...options: string[]) => box.json(['fork', 'Login', '--agent', 'codex', ...options])

test("a new worktree has the parent's commits and uncommitted work, and is finished into the same base", async ({
  box,
}) => {
  const repo = Checkout.init(box)
  repo.git('branch', 'release')
  const task = await repo.worktree('task', '--base', 'release')
  const tip = task.commit({ 'done.js': 'done\n' })
  task.write({ 'README.md': 'staged\n' })
  task.git('add', 'README.md')
  task.write({ 'README.md': 'and then changed\n', 'new/file.bin': '\0\x01', '.env': 'ignored' })
  task.write({ 'run.sh': 'true\n' }, 0o755)
  symlinkSync('done.js', join(task.path, 'link'))
  rmSync(join(task.path, 'src/app.js'))
  await saveParent(box, join(task.path, 'new'))
  const status = task.git('status', '--short')
  const stateOf = () => [task.contents(), readFileSync(task.git('rev-parse', '--git-path', 'index'))]
  const before = stateOf()

  const { cwd, worktree } = await handOver(box, '--worktree', 'try')
  const copy = new Checkout(box, worktree.path)
  expect(stateOf()).toEqual(before)
  expect(cwd).toBe(join(copy.path, 'new'))
  expect(copy.contents()).toEqual({ ...task.contents(), '.env': undefined })
  expect([copy.git('rev-parse', 'HEAD'), copy.git('status', '--short')]).toEqual([tip, status])
  expect(await box.json(['changes', '--cwd', cwd])).toMatchObject({ base: 'release', commits: 1 })
  expect(await box.json(['worktree', 'finish', 'try', '--keep'])).toMatchObject({ base: 'release' })
  expect(repo.git('show', 'release:README.md')).toBe('and then changed')
})

test('a fork that is refused, or that its agent fails to make, leaves no pane, branch or worktree', async ({ box }) => {
  const repo = Checkout.init(box)
  repo.write({ 'README.md': 'changed\n', 'notes.txt': 'new\n' })
  await saveParent(box)
  box.script('claude', 'echo "Error: no room for it" >&2; exit 1')
  const refusal = (...options: string[]) => box.refusal(['fork', 'Login', '--worktree', 'try', ...options])

  expect(await refusal()).toMatchObject({
    code: 'EXITED',
    message: expect.stringMatching(/could not fork "Login".*no room for it/),
  })
  expect(await refusal('--name', ' ')).toMatchObject({ code: 'INVALID_NAME' })
  expect(await refusal('--agent', 'shell')).toMatchObject({ code: 'INVALID_INPUT' })
  expect(await refusal('--agent', 'nobody')).toMatchObject({ code: 'USAGE' })
  expect(await refusal('--brief', '-')).toMatchObject({ message: 'The brief is empty.' })
  expect(await refusal('--worktree', 'main')).toMatchObject({ code: 'BRANCH_CLASH' })
  expect([repo.branches(), (await box.list()).panes]).toEqual([['main'], []])
  expect(await repo.list()).toMatchObject({ worktrees: [{ main: true }], gone: [] })

  const [shell, fresh] = [await box.spawn('shell'), await box.spawn('codex')]
  expect(await box.refusal(['fork', shell.id])).toMatchObject({ code: 'UNSUPPORTED' })
  expect(await box.refusal(['fork', fresh.id])).toMatchObject({ code: 'UNKNOWN_SESSION', paneId: fresh.id })
})

test('an agent that takes over is given the brief, has a name of its own, and keeps its parent', async ({ box }) => {
  const { handle } = await saveParent(box)
  const [one, two] = await Promise.all([handOver(box, '--mode', 'chat', '--prompt', 'Be brief.'), handOver(box)])
  expect(new Set([one.title, two.title])).toEqual(new Set(['Login (Codex)', 'Login (Codex 2)']))
  const own = await box.run(
    ['fork', 'Login', '--brief', '-', '--name', 'Afresh', '--mode', 'chat'],
    {},
    'My own words\n',
  )
  expect(own.code).toBe(0)
  expect((await box.show('Afresh')).sessionId).toBeUndefined()

  await box.call('close', { target: one.id })
  await box.restart()
  await box.call('reopen', {})
  // These chats stopped at their question of trust, so their first prompts are still with their panes.
  expect(await box.show(one.id)).toMatchObject({
    title: one.title,
    forkedFrom: handle,
    unsent: { text: expect.stringMatching(/mend the login[^]*It is half done[^]*\n\nBe brief\.$/) },
  })
  expect(await box.show('Afresh')).toMatchObject({ kind: 'claude', unsent: { text: 'My own words' } })
})

test("an agent's forks count towards the limit on its panes", async ({ box }) => {
  await saveParent(box)
  await box.call('settings', { key: ['limits', 'agentPanes'], value: 1 })
  await using mcp = await connectMcp(box)
  const input = { target: 'Login', agent: 'codex' }
  expect(await mcp.use('fork', input)).toMatchObject({ startedBy: 'mcp' })
  expect(await mcp.use('fork', input)).toMatchObject({ error: { code: 'LIMIT' } })
})

test('a brief names a private file with the whole conversation, which goes after 30 days', async ({ box }) => {
  Checkout.init(box).write({ 'login.js': 'one\ntwo\n' })
  const { say } = await saveParent(box)
  const { text, path } = await box.json(['brief', 'Login'])
  expect(text).toContain('- login.js (untracked, +2 -0)')
  expect(text).toContain(path)
  expect(statSync(path).mode & 0o777).toBe(0o600)
  const whole = '# Login\n\n## User\n\n> mend the login\n\n## Claude Code\n\nIt is half done.\n'

  say('go on', 'Finished.')
  const later = await box.json(['brief', 'Login'])
  expect((await box.run(['brief', 'Login'])).stdout).toBe(`${later.text}\n`)
  expect(readFileSync(path, 'utf8')).toBe(whole)
  const longAgo = new Date(Date.now() - 31 * 24 * 60 * 60 * 1000)
  utimesSync(path, longAgo, longAgo)
  await box.restart()
  await expect.poll(() => existsSync(path)).toBe(false)
  expect(readFileSync(later.path, 'utf8')).toContain('Finished.')
})
