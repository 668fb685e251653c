import { existsSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { Checkout } from '../support/repository.ts'
import { test } from './fixtures.ts'

const stateOf = (repo: Checkout) => [
  repo.branches(),
  repo.git('worktree', 'list'),
  readdirSync(repo.box.home).filter((name) => !name.startsWith('.')),
]

test('a new branch, from its base, gets a worktree that leaves the repository clean', async ({ box }) => {
  const repo = Checkout.init(box)
  const first = repo.git('rev-parse', 'HEAD')
  repo.commit({ later: 'later' })
  const pane = await box.spawn('claude', '--worktree', 'feat/login', '--base', first)
  const path = join(box.home, 'shop.worktrees', 'feat-login')
  expect(pane).toMatchObject({ cwd: path, project: box.project, worktree: { branch: 'feat/login', path } })
  expect(new Checkout(box, path).git('log', '--format=%H %D')).toBe(`${first} HEAD -> feat/login`)
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('')

  await box.call('close', { target: pane.id })
  await box.crash()
  expect((await repo.list()).worktrees).toEqual([
    { branch: 'main', path: box.project, main: true },
    { branch: 'feat/login', path },
  ])
  expect((await box.spawn('shell', '--worktree', 'feat/login', '--cwd', 'src')).cwd).toBe(join(path, 'src'))
  expect((await box.refusal(['spawn', 'shell', '--worktree', 'feat/login', '--base', 'main'])).message).toContain(
    'exists already',
  )
})

test("an existing branch is checked out, and a remote's is tracked", async ({ box }) => {
  const origin = Checkout.init(box, box.folder('origin'))
  origin.git('branch', 'theirs')
  origin.git('clone', '.', box.project)
  const repo = new Checkout(box, box.project)
  repo.git('branch', 'ours')
  const ahead = repo.commit({ later: 'later' })
  expect((await repo.worktree('ours')).git('log', '--format=%H')).not.toContain(ahead)
  expect((await repo.worktree('theirs')).git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/theirs')
  expect((await repo.worktree('fresh')).git('rev-parse', 'HEAD')).toBe(ahead)
})

test('a name that git refuses, or that clashes, is refused before anything is touched', async ({ box }) => {
  const repo = Checkout.init(box)
  for (const branch of ['feat', 'fix/deep/one', 'Docs/intro']) repo.git('branch', branch)
  repo.git('checkout', '-q', 'feat')
  repo.git('checkout', '-q', 'main')
  repo.git('pack-refs', '--all')
  repo.git('config', 'core.ignorecase', 'true')
  const before = stateOf(repo)
  const refusal = (branch: string, ...more: string[]) =>
    box.refusal(['spawn', 'shell', `--worktree=${branch}`, ...more])

  for (const name of ['', 'a b', 'a..b', '-b', '--force', 'x.lock', 'HEAD', '@', '@{-1}', '../out', 'a\nb']) {
    expect([name, (await refusal(name)).code]).toEqual([name, 'INVALID_BRANCH'])
  }
  const clashes = {
    'feat/login': 'feat',
    fix: 'fix/deep/one',
    'fix/deep': 'fix/deep/one',
    FEAT: 'feat',
    'docs/api': 'Docs/intro',
  }
  for (const [name, other] of Object.entries(clashes)) {
    expect(await refusal(name)).toMatchObject({
      code: 'BRANCH_CLASH',
      exit: 1,
      message: expect.stringContaining(`"${other}"`),
    })
  }
  expect((await refusal('fine', '--base=--all')).message).toContain('no branch, tag or commit')
  expect((await refusal('fine', '--cwd', box.bin)).code).toBe('NOT_A_REPOSITORY')
  expect((await refusal('fine', '--split', 'nothing')).code).toBe('NOT_FOUND')
  expect((await refusal('fine', '--', 'no-such-program')).code).toBe('MISSING_PROGRAM')
  expect([stateOf(repo), (await box.list()).panes]).toEqual([before, []])

  repo.git('config', 'core.ignorecase', 'false')
  const fine = ['feature', 'feat-login', 'fix-deep', 'fix/other', 'fix-other', '機能/$(ログイン)']
  const paths = []
  for (const name of fine) paths.push((await repo.worktree(name)).path)
  expect(paths.map((path) => new Checkout(box, path).git('branch', '--show-current'))).toEqual(fine)
})

test('ten creates at once all work, and two for one branch share it', async ({ box }) => {
  const repo = Checkout.init(box)
  const client = await box.connect()
  const branches = [...Array.from({ length: 10 }, (_, index) => `task/${index}`), 'task/0']
  const panes = await Promise.all(
    branches.map((worktree) => client.call('spawn', { kind: 'shell', cwd: repo.path, worktree })),
  )
  expect(panes.map(({ cwd }) => new Checkout(box, cwd).git('status', '--short', '--branch'))).toEqual(
    branches.map((name) => `## ${name}`),
  )
  expect((await repo.list()).worktrees).toHaveLength(11)
})

test('ignored files in .worktreeinclude are copied, and no others', async ({ box }) => {
  const repo = Checkout.init(box)
  const outside = box.folder('outside')
  repo.git('checkout', '-q', '-b', 'linked')
  symlinkSync(outside, join(repo.path, 'build'))
  repo.git('add', '-f', 'build')
  repo.git('commit', '-m', 'A link')
  repo.git('checkout', '-q', 'main')
  repo.write({
    '.worktreeinclude': '# secrets\r\n.env\r\nbuild/keep/\r\nnotes\r\n',
    notes: 'not ignored',
    'build/other': 'x',
  })
  repo.write({ '.env': 'KEY=1', 'src/.env': 'KEY=2', 'build/keep/é 1': 'kept' }, 0o600)

  const copied = (await repo.worktree('feat')).contents()
  const { notes: _notes, '.worktreeinclude': _list, 'build/other': _other, ...expected } = repo.contents()
  expect(copied).toEqual(expected)
  await repo.worktree('linked')
  expect(readdirSync(outside)).toEqual([])
})

test("the user's set-up command runs in the pane before the agent, and a failure waits for a retry", async ({
  box,
}) => {
  Checkout.init(box)
  const good = await box.spawn(
    'claude',
    '--worktree',
    'good',
    '--cwd',
    'src',
    '--setup',
    'echo from $CALLSIGN_CHECKOUT in "${PWD##*/}"',
  )
  await box.waitForText(good.id, `^from ${box.project} in good\\n.*finished[^]*claude started`)

  const bad = await box.spawn('claude', '--worktree', 'bad', '--setup', 'echo broken; exit 7', '--prompt', 'the job')
  expect((await box.waitForState(bad.id, 'failed')).error).toContain('code 7')
  expect(await box.screen(bad.id)).toMatch(/^broken$/m)
  await box.json(['start', bad.id])
  await box.waitForText(bad.id, 'heard: the job')
})

test("the repository's set-up command runs only once the user has agreed to that very text", async ({ box }) => {
  const repo = Checkout.init(box)
  const ran = async (branch: string, ...options: string[]) => {
    const pane = await box.json(['spawn', 'shell', '--worktree', branch, ...options, '--', 'true'])
    await box.waitForState(pane.id, 'exited')
    return [existsSync(join(pane.cwd, 'ran')), pane.setupSkipped]
  }
  repo.commit({ '.worktreesetup': 'touch ran\n' })
  expect(await ran('unasked')).toEqual([false, 'touch ran'])
  expect(await ran('agreed', '--trust-setup')).toEqual([true, undefined])
  await box.restart()
  expect(await ran('remembered')).toEqual([true, undefined])
  expect(await ran('declined', '--setup', '')).toEqual([false, undefined])

  repo.commit({ '.worktreesetup': 'touch ran other\n' })
  expect(await ran('changed')).toEqual([false, 'touch ran other'])
  const shownEarlier = { kind: 'shell', cwd: repo.path, worktree: 'raced', trustSetup: 'touch ran' } as const
  expect((await (await box.connect()).call('spawn', shownEarlier)).setupSkipped).toBe('touch ran other')
})

test('a failed create undoes what it made, and nothing else', async ({ box }) => {
  const repo = Checkout.init(box)
  repo.commit({ '.gitattributes': 'src/app.js filter=picky\n' })
  repo.git('config', 'filter.picky.clean', 'cat')
  repo.git('config', 'filter.picky.required', 'true')
  repo.git('branch', 'old')
  const refuseBoth = async () => {
    repo.git('config', 'filter.picky.smudge', 'echo the filter says no >&2; false')
    const before = stateOf(repo)
    for (const branch of ['feat/new', 'old']) {
      expect((await box.refusal(['spawn', 'shell', '--worktree', branch])).message).toMatch(
        /picky failed.*Nothing was left/,
      )
    }
    expect(stateOf(repo)).toEqual(before)
    repo.git('config', 'filter.picky.smudge', 'cat')
  }
  await refuseBoth()
  const sibling = await repo.worktree('feat/sibling')
  sibling.write({ draft: 'work' })
  await refuseBoth()
  expect(sibling.read('draft')).toBe('work')
  expect(readdirSync(join(sibling.path, '..')).sort()).toEqual(['.gitignore', 'feat-sibling'])
})

test('a create that is undone never removes a folder that holds a registered worktree', async ({ box }) => {
  const repo = Checkout.init(box)
  const inner = 'git -c core.hooksPath=/nowhere worktree add -q build/inner && echo work > build/inner/draft'
  repo.hook('post-checkout', `${inner}; sleep 600`)
  const [client, draft] = [await box.connect(), join(box.home, 'shop.worktrees/outer/build/inner/draft')]
  client.call('spawn', { kind: 'shell', cwd: repo.path, worktree: 'outer' }).catch(() => undefined)
  await expect.poll(() => existsSync(draft)).toBe(true)
  client.close()
  expect((await repo.list()).worktrees.map(({ branch = '' }) => branch).sort()).toEqual(['inner', 'main', 'outer'])
  expect(existsSync(draft)).toBe(true)
})

for (const where of ['the checkout', 'a hook']) {
  for (const isUsed of [false, true]) {
    test(`a create that is killed in ${where} is ${isUsed ? 'kept if it has been worked in' : 'undone by the next core'}`, async ({
      box,
    }) => {
      const repo = Checkout.init(box)
      repo.commit({ '.gitattributes': 'src/app.js filter=slow\n' })
      const [waiting, path] = [join(box.root, 'waiting'), join(box.home, 'shop.worktrees', 'feat')]
      const stall = `touch ${waiting}; sleep 600`
      if (where === 'a hook') repo.hook('post-checkout', stall)
      else repo.git('config', 'filter.slow.smudge', stall)
      const before = stateOf(repo)
      const spawning = box.refusal(['spawn', 'shell', '--worktree', 'feat'])
      await expect.poll(() => existsSync(waiting)).toBe(true)
      repo.hook('post-checkout', '')
      repo.git('config', 'filter.slow.smudge', 'cat')
      if (isUsed) new Checkout(box, path).write({ 'README.md': 'work' })
      await box.crash()
      expect((await spawning).code).toBe('NOT_RUNNING')

      if (!isUsed) await expect.poll(() => stateOf(repo)).toEqual(before)
      const again = await repo.worktree('feat')
      expect([again.path, again.git('status', '--porcelain')]).toEqual([path, isUsed ? ' M README.md' : ''])
    })
  }
}

test('neither a stale registration nor a stranger in the folder blocks a create', async ({ box }) => {
  const repo = Checkout.init(box)
  const { path } = await repo.worktree('feat')
  rmSync(path, { recursive: true })
  expect((await repo.worktree('feat')).path).toBe(path)

  repo.git('worktree', 'add', '-b', 'theirs', join(box.root, 'far/away'))
  rmSync(join(box.root, 'far'), { recursive: true })
  expect((await repo.worktree('theirs')).git('branch', '--show-current')).toBe('theirs')

  const stranger = box.write('home/shop.worktrees/taken/notes', 'mine')
  expect((await repo.worktree('taken')).path).toBe(join(box.home, 'shop.worktrees/taken-2'))
  expect(existsSync(stranger)).toBe(true)
})

test("the folder can be chosen, and another repository's variables do not misdirect git", async ({ box }) => {
  const [repo, other] = [Checkout.init(box), Checkout.init(box, box.folder('other'))]
  box.write('data/settings.json', { worktrees: { folder: '~/trees' } })
  const { cwd } = await box.json(['spawn', 'shell', '--worktree', 'feat'], {
    GIT_DIR: join(other.path, '.git'),
    GIT_INDEX_FILE: join(other.path, '.git/index'),
  })
  expect(cwd).toMatch(new RegExp(`^${box.home}/trees/shop-\\w+\\.worktrees/feat$`))
  expect([repo.branches(), other.branches()]).toEqual([['feat', 'main'], ['main']])
  expect(new Checkout(box, cwd).git('status', '--porcelain')).toBe('')
})

test('a create that its caller gives up is undone, unless it has been worked in', async ({ box }) => {
  const repo = Checkout.init(box)
  repo.hook('post-checkout', `touch "${box.root}/in-\${PWD##*/}"; sleep 600`)
  for (const worktree of ['unused', 'used']) {
    const client = await box.connect()
    client.call('spawn', { kind: 'shell', cwd: repo.path, worktree }).catch(() => undefined)
    await expect.poll(() => existsSync(join(box.root, `in-${worktree}`))).toBe(true)
    if (worktree === 'used') box.write('home/shop.worktrees/used/notes', 'work')
    client.close()
  }
  expect((await repo.list()).worktrees.map(({ branch }) => branch)).toEqual(['main', 'used'])
  expect([repo.branches(), existsSync(join(box.home, 'shop.worktrees/used/notes'))]).toEqual([['main', 'used'], true])
})

test('clearing a stale registration touches neither a stranger at its path nor the folder that was moved', async ({
  box,
}) => {
  const repo = Checkout.init(box)
  const [replaced, moved] = [await repo.worktree('replaced'), await repo.worktree('moved')]
  rmSync(replaced.path, { recursive: true })
  replaced.write({ notes: 'not a worktree' })
  expect([(await repo.worktree('replaced')).path, replaced.read('notes')]).toEqual([
    `${replaced.path}-2`,
    'not a worktree',
  ])

  const byHand = new Checkout(box, join(box.root, 'by-hand'))
  renameSync(moved.path, byHand.path)
  await repo.worktree('moved')
  expect(() => byHand.git('status')).toThrow('not a git repository')
  expect(byHand.contents()).toEqual(moved.contents())
})

test("a branch's worktree is found in the middle of a rebase", async ({ box }) => {
  const repo = Checkout.init(box)
  const tree = await repo.worktree('feat')
  tree.commit({ 'README.md': 'ours' })
  repo.commit({ 'README.md': 'theirs' })
  expect(() => tree.git('rebase', 'main')).toThrow()
  expect((await repo.worktree('feat')).path).toBe(tree.path)
})
