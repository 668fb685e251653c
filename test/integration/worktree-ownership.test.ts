import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { write } from '../support/agent-stores.ts'
import { Checkout } from '../support/repository.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

const projects = async (box: Sandbox) =>
  Object.fromEntries((await box.history()).conversations.map(({ directory, project }) => [directory, project]))

for (const order of ['before Callsign runs', 'while it runs']) {
  test(`conversations in worktrees made ${order} are grouped under their repository, and keep their own folders`, async ({
    stopped: box,
  }) => {
    box.script('claude', 'echo "in $(pwd -P)"; cat')
    if (order === 'while it runs') await box.startCore()
    const repo = Checkout.init(box, box.folder('home/my shöp 店'))
    const at = (path: string) => join(box.root, path)
    repo.git('worktree', 'add', '-b', 'feat/login', at('far/feat/login'))
    repo.git('worktree', 'add', join(repo.path, '.claude/worktrees/inner'))
    symlinkSync(at('far'), at('link'))
    repo.git('clone', '--bare', '.', at('bare.git'))
    new Checkout(box, at('bare.git')).git('worktree', 'add', at('of-bare'), 'main')
    repo.git('submodule', 'add', Checkout.init(box, at('library')).path, 'lib')
    const library = join(repo.path, 'lib')
    new Checkout(box, library).git('worktree', 'add', at('of-library'))

    const expected = {
      [at('far/feat/login')]: repo.path,
      [at('link/feat/login/src')]: repo.path,
      [join(repo.path, '.claude/worktrees/inner')]: repo.path,
      [join(repo.path, 'src')]: repo.path,
      [join(repo.path, 'deleted/since')]: repo.path,
      [at('of-bare')]: at('bare.git'),
      [at('of-library')]: library,
      [join(library, 'src')]: library,
      [box.folder('plain')]: at('plain'),
    }
    const written = Object.keys(expected).map((cwd) => write.claude(box, { said: ['hello', 'yes'], cwd }))
    if (order !== 'while it runs') await box.startCore()
    await expect.poll(() => projects(box)).toEqual(expected)
    expect((await box.history('--project', repo.path)).total).toBe(7)
    expect(
      (await box.history('--project', at('far/feat/login'))).conversations.map(({ directory }) => directory),
    ).toContain(at('far/feat/login'))

    const pane = await box.spawn('claude', '--resume', written[1]!.sessionId, '--cwd', repo.path)
    await box.waitForText(pane.id, `^in ${at('far/feat/login/src')}$`)
    expect(await box.show(pane.id)).toMatchObject({ project: repo.path, worktree: { branch: 'feat/login' } })
    await box.crash()
    expect(await projects(box)).toEqual(expected)
    expect(box.log()).toBe('')
  })
}

test('a worktree of a bare repository or a submodule is made outside every checkout', async ({ box }) => {
  const repo = Checkout.init(box)
  repo.git('submodule', 'add', Checkout.init(box, box.folder('library')).path, 'lib')
  repo.git('commit', '-m', 'A submodule')
  repo.git('clone', '--bare', '.', '../api.git')
  const [library, bare] = [join(repo.path, 'lib'), join(box.home, 'api.git')]
  expect(await box.spawn('shell', '--cwd', library, '--worktree', 'fix')).toMatchObject({
    cwd: join(box.home, 'shop-lib.worktrees/fix'),
    project: library,
  })
  expect(await box.spawn('shell', '--cwd', bare, '--worktree', 'main')).toMatchObject({
    cwd: join(box.home, 'api.worktrees/main'),
    project: bare,
  })
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('')
})

test('a conversation that is indexed before its worktree exists joins the repository', async ({ box }) => {
  const repo = Checkout.init(box)
  const path = join(box.root, 'later')
  await box.spawn('shell')
  write.codex(box, { said: ['hello', 'yes'], cwd: path })
  await expect.poll(() => projects(box)).toEqual({ [path]: path })
  repo.git('worktree', 'add', path)
  await expect.poll(() => projects(box)).toEqual({ [path]: repo.path })
})

for (const how of ['git worktree remove', 'deleting its folder', 'deleting it while no core runs']) {
  test(`after ${how} a worktree is gone, its conversation stays, and a resume offers to make it again`, async ({
    box,
  }) => {
    const repo = Checkout.init(box)
    const tree = await repo.worktree('feat/login')
    tree.commit({ done: 'done' })
    const { sessionId } = write.claude(box, { said: ['the job', 'done'], cwd: tree.path })
    const pane = await box.spawn('shell', '--cwd', tree.path)
    await box.call('rename', { target: sessionId, name: 'Login' })
    if (how.includes('no core')) await box.stop()
    if (how.startsWith('git')) repo.git('worktree', 'remove', tree.path)
    else rmSync(tree.path, { recursive: true })
    if (how.includes('no core')) await box.startCore()

    await expect
      .poll(() => box.show(pane.id))
      .toMatchObject({ project: repo.path, worktree: { branch: 'feat/login', gone: true } })
    expect((await box.history()).conversations).toMatchObject([
      { name: { text: 'Login' }, directory: tree.path, project: repo.path },
    ])
    expect(await box.refusal(['spawn', 'claude', '--resume', sessionId])).toMatchObject({
      code: 'MISSING_FOLDER',
      message: expect.stringContaining('worktree restore feat/login'),
    })
    expect(await box.spawn('claude', '--resume', sessionId, '--recreate')).toMatchObject({
      title: 'Login',
      cwd: tree.path,
    })
    expect(tree.read('done')).toBe('done')
    expect((await box.show(pane.id)).worktree?.gone).toBeUndefined()
  })
}

const SILENCES: Record<string, (box: Sandbox) => unknown> = {
  'git fails': (box) => box.script('git', 'echo "fatal: out of memory" >&2; exit 128'),
  'git answers with nothing': (box) => box.script('git', 'case "$*" in *list*) exit 0;; esac; exec /usr/bin/git "$@"'),
  'git hangs': (box) => box.script('git', 'case "$*" in *list*) exec sleep 600;; esac; exec /usr/bin/git "$@"'),
  'the disk is not there': (box) => renameSync(join(box.root, 'disk'), join(box.root, 'unplugged')),
}

for (const [when, silence] of Object.entries(SILENCES)) {
  test(`when ${when}, nothing is marked gone or removed`, async ({ box }) => {
    const repo = Checkout.init(box)
    const path = join(box.root, 'disk/trees/feat')
    repo.git('worktree', 'add', path)
    write.claude(box, { said: ['the job', 'done'], cwd: path })
    await expect.poll(() => projects(box)).toEqual({ [path]: repo.path })
    const before = await repo.list()
    silence(box)
    await box.restart()

    const [{ unknown, ...after }, removal] = await Promise.all([
      repo.list(),
      box.refusal(['worktree', 'remove', 'feat', '--force']),
    ])
    expect([after, unknown !== undefined, removal.exit]).toEqual([before, when.startsWith('git'), 1])
    expect(await projects(box)).toEqual({ [path]: repo.path })
    rmSync(join(box.bin, 'git'), { force: true })
    expect(repo.git('worktree', 'list')).toContain(path)
  })
}

test('a pane follows its branch, and changed lines are counted by events, for what is shown alone', async ({ box }) => {
  const repo = Checkout.init(box)
  const runs = box.write('runs', '')
  const [shown, hidden] = [
    await box.spawn('shell', '--worktree', 'shown'),
    await box.spawn('shell', '--worktree', 'hidden'),
  ]
  const tree = new Checkout(box, shown.cwd)
  const worktreeOf = async ({ id }: typeof shown) => (await box.show(id)).worktree
  const window = await box.connect()
  await window.call('showChanges', { paths: [shown.cwd] })
  const expectChanges = (added: number, removed: number) =>
    expect.poll(async () => (await worktreeOf(shown))?.changes).toEqual({ added, removed })

  await expectChanges(0, 0)
  tree.write({ 'README.md': 'one\n2\n2.5\nthree\n' })
  await expectChanges(2, 1)
  tree.write({ 'new/deep/file': 'a\nb', 'new/binary': '\0\n', 'build/out': 'ignored\n' })
  await expectChanges(4, 1)
  tree.write({ 'new/deep/file': 'a\nb\nc\n' })
  await expectChanges(5, 1)
  // Git names no folder while it is empty. The edit beside it shows when the folders have been counted.
  mkdirSync(join(tree.path, 'empty/for/now'), { recursive: true })
  tree.write({ 'new/deep/file': 'a\nb\nc\nd\n' })
  await expectChanges(6, 1)
  tree.write({ 'empty/for/now/file': 'e\n' })
  await expectChanges(7, 1)
  tree.write({ dump: 'line\n'.repeat(300_000) })
  await expect.poll(async () => (await worktreeOf(shown))?.changes).toEqual({ added: 7, removed: 1, atLeast: true })
  tree.git('add', '.')
  tree.git('commit', '-m', 'Done')
  await expectChanges(0, 0)
  tree.git('checkout', '-b', 'renamed')
  await expect.poll(() => worktreeOf(shown)).toMatchObject({ branch: 'renamed' })
  expect((await worktreeOf(hidden))?.changes).toBeUndefined()

  // The count that sees this has seen all that came before it.
  tree.write({ last: 'line\n' })
  await expectChanges(1, 0)

  // Only a wait can show that nothing happens. The first lets the last recount end.
  box.script('git', `echo "$*" >> ${runs}; exec /usr/bin/git "$@"`)
  await expect
    .poll(async () => [writeFileSync(runs, ''), await sleep(2000), readFileSync(runs, 'utf8')].at(-1))
    .toBe('')
  tree.write({ 'build/out': 'still ignored\n' })
  for (const path of [hidden.cwd, repo.path]) new Checkout(box, path).write({ 'README.md': 'unseen' })
  await sleep(2000)
  expect(readFileSync(runs, 'utf8')).toBe('')
  window.close()
  await expect.poll(async () => (await worktreeOf(shown))?.changes).toBeUndefined()
})

test('a shell shows the repository that it goes to, or makes', async ({ box }) => {
  Checkout.init(box)
  const { id } = await box.spawn('shell', '--cwd', box.folder('home/plain'))
  await box.call('send', { target: id, text: 'git init -b first' })
  await expect.poll(() => box.show(id)).toMatchObject({ worktree: { branch: 'first', main: true } })
  await box.call('send', { target: id, text: 'cd ../shop/src' })
  await expect.poll(() => box.show(id)).toMatchObject({ project: box.project, worktree: { branch: 'main' } })
})

test('a worktree that is deleted just after git has listed it is still seen to go', async ({ box }) => {
  const repo = Checkout.init(box)
  const path = join(box.home, 'trees/feat')
  repo.git('worktree', 'add', '-b', 'feat', path)
  box.write('home/trees/other', '')
  const { id } = await box.spawn('shell', '--cwd', path, '--', 'true')
  await expect.poll(() => box.show(id)).toMatchObject({ worktree: { branch: 'feat' } })
  await box.stop()

  box.script('git', `/usr/bin/git "$@"; code=$?; case "$*" in *'worktree list'*) rm -rf ${path} ;; esac; exit $code`)
  await box.serve()
  await expect.poll(() => box.show(id)).toMatchObject({ worktree: { gone: true } })
})
