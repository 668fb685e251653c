import { existsSync, readlinkSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { write } from '../support/agent-stores.ts'
import { Checkout } from '../support/repository.ts'
import { test } from './fixtures.ts'

test("a recreated worktree has the branch's latest commit, its ignored files, its set-up and its subfolder", async ({
  box,
}) => {
  box.silentAgent('claude')
  const repo = Checkout.init(box)
  repo.write({ '.env': 'KEY=1' })
  const first = await box.spawn('shell', '--worktree', 'feat', '--setup', 'echo "set up in ${PWD##*/}"', '--', 'true')
  await box.waitForState(first.id, 'exited')
  const tree = new Checkout(box, first.cwd)
  const { sessionId } = write.claude(box, { said: ['the job', 'done'], cwd: join(tree.path, 'scratch') })
  tree.write({ 'README.md': 'old work' })
  await box.json(['worktree', 'remove', 'feat', '--force'])

  // In its second life it gets a commit, and by hand a copy and a link, which no .worktreeinclude lists.
  await repo.worktree('feat', '--setup', 'echo "set up again in ${PWD##*/}"')
  const tip = tree.commit({ 'README.md': 'newer' })
  tree.write({ '.env': 'KEY=1' })
  symlinkSync(box.bin, join(tree.path, 'node_modules'))
  expect((await box.json(['worktree', 'remove', 'feat'])).savedIn).toBeUndefined()

  const pane = await box.json(['spawn', '--resume', sessionId, '--recreate'])
  expect(pane).toMatchObject({ cwd: join(tree.path, 'scratch'), warning: expect.stringContaining('stays saved') })
  await box.waitForText(pane.id, 'set up again in feat[^]*claude started')
  expect([tree.git('status', '--short', '--branch'), tree.git('rev-parse', 'HEAD')]).toEqual(['## feat', tip])
  expect([tree.read('.env'), readlinkSync(join(tree.path, 'node_modules'))]).toEqual(['KEY=1', box.bin])
  expect((await repo.list()).gone).toMatchObject([{ savedAt: expect.any(String) }])
})

test('an old save on no branch does not hide newer commits, and a set-up that is skipped is named', async ({ box }) => {
  const repo = Checkout.init(box)
  repo.commit({ '.worktreesetup': 'npm ci' })
  const { id, cwd } = await box.spawn('shell', '--worktree', 'feat', '--', 'true')
  await box.waitForState(id, 'exited')
  const tree = new Checkout(box, cwd)
  await box.json(['worktree', 'remove', 'feat'])
  expect((await box.json(['worktree', 'restore', 'feat'])).note).toContain('not run: npm ci')

  const client = await box.connect()
  const remove = (force: boolean) => client.call('worktreeRemove', { cwd: repo.path, branch: 'feat', force })
  tree.git('checkout', '--detach')
  tree.write({ draft: 'old work' })
  await remove(true)
  await client.call('reopen', {})
  await repo.worktree('feat')
  const tip = tree.commit({ 'README.md': 'newer' })
  await remove(false)

  const { warning } = await client.call('start', { target: id, recreate: true })
  expect(warning).toMatch(/stays saved.*\.worktreesetup was not run/)
  expect([tree.git('status', '--short', '--branch'), tree.git('rev-parse', 'HEAD')]).toEqual(['## feat', tip])
})

test('after its repository has moved, saved work comes back beside it, and a broken worktree says how to mend it', async ({
  box,
}) => {
  const repo = Checkout.init(box, join(box.home, 'code/app'))
  const outside = new Checkout(box, join(box.home, 'outside'))
  repo.git('worktree', 'add', '-b', 'outside', outside.path)
  const tree = await repo.worktree('feat')
  const { sessionId } = write.claude(box, { said: ['the job', 'done'], cwd: tree.path })
  tree.write({ draft: 'work' })
  await box.json(['worktree', 'remove', 'feat', '--force', '--cwd', repo.path])
  renameSync(join(box.home, 'code'), join(box.home, 'src'))
  const moved = new Checkout(box, join(box.home, 'src/app'))

  expect((await box.refusal(['spawn', 'claude', '--resume', sessionId])).message).toContain('is no longer in')
  const { path } = await box.json(['worktree', 'restore', 'feat', '--cwd', moved.path])
  expect([path, new Checkout(box, path).read('draft')]).toEqual([`${moved.path}.worktrees/feat`, 'work'])
  expect(existsSync(join(box.home, 'code'))).toBe(false)

  const open = () => box.json(['spawn', 'shell', '--worktree', 'outside', '--cwd', moved.path])
  expect((await open()).warning).toContain(`\`git worktree repair\` in ${moved.path}`)
  moved.git('worktree', 'repair')
  expect((await open()).warning).toBeUndefined()
})

test('a worktree that cannot be made again is not offered, and can be forgotten', async ({ box }) => {
  box.silentAgent('claude')
  const repo = Checkout.init(box)
  const [tree, saved] = [await repo.worktree('feat'), await repo.worktree('saved')]
  const { sessionId } = write.claude(box, { said: ['the job', 'done'], cwd: tree.path })
  rmSync(tree.path, { recursive: true })
  const resume = ['spawn', 'claude', '--resume', sessionId]
  expect((await box.refusal(resume)).goneWorktree).toMatchObject({ branch: 'feat' })
  await box.json(['worktree', 'remove', 'feat'])
  repo.git('checkout', '-q', 'feat')
  expect((await box.refusal(resume)).message).toContain(`is checked out in ${repo.path}`)
  repo.git('checkout', '-q', 'main')
  repo.git('branch', '-D', 'feat')
  const { goneWorktree, movedFolder, message } = await box.refusal([...resume, '--recreate'])
  expect([goneWorktree, movedFolder]).toEqual([undefined, { path: tree.path, project: repo.path }])
  expect(message).toMatch(/"feat" has been deleted.*--cwd/)

  expect((await box.refusal(['worktree', 'forget', 'saved', '--force'])).message).toContain('has not gone')
  saved.write({ draft: 'work' })
  await box.json(['worktree', 'remove', 'saved', '--force'])
  expect((await box.refusal(['worktree', 'forget', 'saved'])).code).toBe('WOULD_LOSE_WORK')
  expect(await box.json(['worktree', 'forget', 'saved', '--force'])).toEqual({ paths: [saved.path], deletedSaves: 1 })
  await box.json(['worktree', 'forget', 'feat'])
  await box.restart()
  expect([(await repo.list()).gone, repo.branches()]).toEqual([[], ['main', 'saved']])
  expect((await box.history()).conversations).toMatchObject([{ sessionId, project: repo.path }])
})

test('a pane or a conversation follows a folder that has moved, but only when told where to', async ({ box }) => {
  for (const name of ['claude', 'codex', 'opencode']) box.script(name, 'echo "in $PWD with $*"; exec cat')
  const [before, after] = [box.folder('home/before'), join(box.home, 'after')]
  const said = { said: ['the job', 'done'], cwd: before }
  const [claude, codex, opencode] = [write.claude(box, said), write.codex(box, said), write.opencode(box, said)]
  const open = await box.spawn('codex', '--resume', codex.sessionId, '--cwd', box.project)
  const shell = await box.spawn('shell', '--cwd', before)
  expect(open.cwd).toBe(before)
  await box.stop()
  renameSync(before, after)
  await box.startCore()

  const resume = ['spawn', 'claude', '--resume', claude.sessionId]
  expect(await box.refusal(resume)).toMatchObject({ code: 'MISSING_FOLDER', movedFolder: { path: before } })
  expect((await box.refusal([...resume, '--cwd', 'nowhere'])).message).toContain('nowhere does not exist')
  expect((await box.refusal(['start', open.id])).movedFolder).toEqual({ path: before })
  const stuck = await box.refusal(['spawn', 'opencode', '--resume', opencode.sessionId, '--cwd', after])
  expect([stuck.message, stuck.movedFolder]).toEqual([expect.stringContaining('put the folder back'), undefined])

  const resumed = await box.json([...resume, '--cwd', after])
  for (const { id } of [open, shell]) await box.json(['start', id, '--cwd', after])
  await box.restart()
  expect((await box.list()).panes.map(({ cwd }) => cwd)).toEqual([after, after, after])
  await box.waitForText(resumed.id, `in ${after} with`)
  await box.waitForText(open.id, `in ${after} with resume[^]*--cd`)
  expect(existsSync(before)).toBe(false)
})

test('the command line starts a pane in its worktree made again, and a deleted branch from a given base', async ({
  box,
}) => {
  const repo = Checkout.init(box)
  const first = repo.git('rev-parse', 'HEAD')
  repo.commit({ later: 'later' })
  const { id, cwd } = await box.spawn('shell', '--worktree', 'feat', '--', 'true')
  await box.waitForState(id, 'exited')
  rmSync(cwd, { recursive: true })
  await box.json(['start', id, '--recreate'])
  const tree = new Checkout(box, cwd)
  expect(tree.read('later')).toBe('later')

  await box.waitForState(id, 'exited')
  await box.json(['worktree', 'remove', 'feat'])
  repo.git('branch', '-D', 'feat')
  await box.json(['worktree', 'restore', 'feat', '--base', first])
  expect(tree.git('rev-parse', 'HEAD')).toBe(first)
})
