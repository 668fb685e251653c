import {
  chmodSync,
  closeSync,
  existsSync,
  globSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import type { Removal } from '../../src-shared/worktrees.ts'
import { Checkout } from '../support/repository.ts'
import { isRunning, type Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

const remove = (box: Sandbox, ...args: string[]) => box.json<Removal>(['worktree', 'remove', ...args])
const refusal = (box: Sandbox, ...args: string[]) => box.refusal(['worktree', 'remove', ...args])
const restore = (box: Sandbox, name: string) => box.json(['worktree', 'restore', name])
const manyFiles = (folder: string, count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${folder}/${index % 20}/${index}`, 'x']))

function collectGarbage(repo: Checkout) {
  repo.git('reflog', 'expire', '--expire=now', '--all')
  repo.git('gc', '--prune=now')
}

/** All that a person could notice. */
function stateOf(tree: Checkout) {
  const ask = (...args: string[]) => tree.git(...args)
  return [
    tree.contents(),
    ask('status', '--porcelain=v2', '--branch', '--ignored'),
    ask('diff', '--cached'),
    ask('ls-files', '-v'),
  ]
}

test('a worktree with nothing of its own goes whole, and its branch stays', async ({ box }) => {
  const repo = Checkout.init(box)
  repo.commit({ '.worktreeinclude': '.env' })
  repo.write({ '.env': 'KEY=1' })
  const tree = await repo.worktree('feat/login')
  const commit = tree.commit({ done: 'done' })
  tree.git('commit', '--amend', '-m', 'Amended')
  repo.commit({ ahead: 'ahead' })
  tree.git('rebase', 'main')
  tree.write(manyFiles('node_modules', 300))
  repo.write({ '.env': 'KEY=changed since' })

  expect(await remove(box, 'feat/login')).toEqual({
    branch: 'feat/login',
    path: tree.path,
    losses: [],
    discarded: ['node_modules/'],
  })
  expect(readdirSync(box.home)).not.toContain('shop.worktrees')
  expect([repo.git('worktree', 'list').split('\n').length, repo.git('for-each-ref', 'refs/callsign')]).toEqual([1, ''])
  expect(await repo.list()).toMatchObject({ worktrees: [{ main: true }], gone: [{ branch: 'feat/login' }] })
  expect((await restore(box, 'feat/login')).path).toBe(tree.path)
  expect([tree.read('done'), tree.git('rev-parse', 'HEAD') === commit]).toEqual(['done', false])
})

const WORK: Record<string, [make: (tree: Checkout) => unknown, listed: string]> = {
  'a changed file': [(tree) => tree.write({ 'README.md': 'changed' }), 'Changed: README.md'],
  'a deleted file': [(tree) => rmSync(join(tree.path, 'src/app.js')), 'Changed: src/app.js'],
  'a change of mode': [(tree) => chmodSync(join(tree.path, 'README.md'), 0o755), 'Changed: README.md'],
  'a staged version under another': [
    (tree) => {
      tree.write({ new: 'staged only' })
      tree.git('add', 'new')
      tree.write({ new: 'and then this' })
    },
    'Changed: new',
  ],
  'an untracked file that the config hides': [
    (tree) => {
      tree.git('config', 'status.showUntrackedFiles', 'no')
      tree.write({ 'deep/é "a\nb"': 'draft' })
    },
    'Untracked: deep/é',
  ],
  'an edited .env': [(tree) => tree.write({ '.env': 'KEY=2' }), 'Ignored: .env'],
  'a small ignored folder': [(tree) => tree.write({ 'build/notes': 'mine' }), 'Ignored: build/'],
  'an edit that git was told to overlook': [
    (tree) => {
      tree.git('update-index', '--skip-worktree', 'README.md')
      tree.write({ 'README.md': 'local' })
    },
    'Changed: README.md',
  ],
  'a commit on a detached HEAD': [
    (tree) => {
      tree.git('checkout', '--detach')
      tree.commit({ lone: 'lone' }, 'Only here')
    },
    'Only here',
  ],
  'an older ignored folder that was moved in': [
    (tree) => renameSync(join(tree.box.root, 'results'), join(tree.path, 'build')),
    'Ignored: build/',
  ],
  'what a clean filter leaves out': [
    (tree) => {
      tree.git('config', 'filter.strip.clean', 'sed /^OUT/d')
      tree.commit({ '.gitattributes': '*.nb filter=strip', 'a.nb': 'in\nOUT of a day\n', 'b.nb': 'in\n' })
    },
    'Changed: a.nb\nNothing',
  ],
  'a detached commit that a rebase has left': [
    (tree) => {
      tree.git('switch', '--detach')
      tree.commit({ lone: 'lone' }, 'Only here')
      tree.git('rebase', 'main', 'feat')
    },
    'Only here',
  ],
  'a repository of its own': [(tree) => Checkout.init(tree.box, join(tree.path, 'vendor')), 'Untracked: vendor/'],
  'a merge in conflict': [
    (tree) => {
      tree.git('checkout', '-b', 'other')
      tree.commit({ 'README.md': 'theirs' })
      tree.git('checkout', 'feat')
      tree.commit({ 'README.md': 'ours' })
      expect(() => tree.git('merge', 'other')).toThrow()
      tree.git('branch', '-D', 'other')
    },
    'Unfinished: a merge',
  ],
}

for (const [what, [make, listed]] of Object.entries(WORK)) {
  test(`${what} stops a removal, and comes back after a forced one`, async ({ box }) => {
    const repo = Checkout.init(box)
    repo.write({ '.worktreeinclude': '.env', '.env': 'KEY=1' })
    box.write('results/data.csv', 'the only copy')
    const tree = await repo.worktree('feat')
    make(tree)
    const before = stateOf(tree)

    expect(await refusal(box, 'feat')).toMatchObject({
      code: 'WOULD_LOSE_WORK',
      exit: 1,
      message: expect.stringContaining(listed),
    })
    expect(stateOf(tree)).toEqual(before)
    await remove(box, 'feat', '--force')
    expect([existsSync(tree.path), repo.branches()]).toEqual([false, ['feat', 'main']])
    collectGarbage(repo)
    await box.crash()

    expect(await restore(box, 'feat')).toEqual({ branch: 'feat', path: tree.path })
    expect(stateOf(tree)).toEqual(before)
    expect([(await repo.list()).gone, repo.git('for-each-ref', 'refs/callsign')]).toEqual([[], ''])
  })
}

test('a commit that HEAD has left behind, and a name that is not UTF-8, are saved too', async ({ box }) => {
  const repo = Checkout.init(box)
  const tree = await repo.worktree('feat')
  tree.git('checkout', '--detach')
  const lone = tree.commit({ lone: 'lone' }, 'Left behind')
  tree.git('checkout', 'feat')
  expect((await refusal(box, 'feat')).losses).toEqual([{ kind: 'commit', what: `${lone.slice(0, 8)} Left behind` }])
  const odd = Buffer.concat([Buffer.from(`${tree.path}/caf`), Buffer.of(0xe9)])
  if (process.platform === 'linux') writeFileSync(odd, 'latin')
  await remove(box, 'feat', '--force')
  collectGarbage(repo)
  await restore(box, 'feat')
  expect(tree.git('reflog', '--format=%H')).toContain(lone)
  expect([tree.git('show', `${lone}:lone`), existsSync(odd)]).toEqual(['lone', process.platform === 'linux'])
})

test('a live pane stops a removal, and a forced one saves what it writes as it ends', async ({ box }) => {
  Checkout.init(box)
  const script = 'trap "echo last > words; exit" HUP; echo ready; while :; do sleep 0.1; done'
  const pane = await box.spawn('shell', '--worktree', 'feat', '--name', 'Worker', '--', 'sh', '-c', script)
  const [wanderer, bystander] = [await box.spawn('shell', '--name', 'Wanderer'), await box.spawn('shell')]
  await box.waitForText(pane.id, 'ready')
  await box.call('send', { target: wanderer.id, text: `cd ${pane.cwd}/src && echo there $((1 + 1))` })
  await box.waitForText(wanderer.id, 'there 2')
  expect((await refusal(box, 'feat')).message).toMatch(/Open pane: Worker[^]*Open pane: Wanderer/)

  await remove(box, 'feat', '--force')
  expect([isRunning(pane.pid!), (await box.list()).panes.map(({ id }) => id)]).toEqual([false, [bystander.id]])
  await restore(box, 'feat')
  expect(new Checkout(box, pane.cwd).read('words')).toBe('last\n')
})

test("a large ignored folder that is no tool's is saved, and no link is followed", async ({ box }) => {
  const repo = Checkout.init(box)
  const tree = await repo.worktree('feat')
  const shared = new Checkout(box, box.folder('shared'))
  shared.write({ 'app.js': 'precious' })
  tree.write({ 'build/results': 'small so far' })
  rmSync(join(tree.path, 'src'), { recursive: true })
  for (const link of ['node_modules', 'build/link', 'src']) symlinkSync(shared.path, join(tree.path, link))
  const { listing: agreed } = await remove(box, 'feat', '--dry-run')
  truncateSync(join(tree.path, 'build/results'), 101 * 2 ** 20)

  const asked = (await box.connect()).call('worktreeRemove', { cwd: repo.path, branch: 'feat', force: true, agreed })
  await expect(asked).rejects.toMatchObject({
    failure: { code: 'WOULD_LOSE_WORK', message: expect.stringContaining('has changed') },
  })
  expect((await box.run(['worktree', 'remove', 'feat', '--force'])).stdout).toContain('Large ignored folder: build/')
  expect(shared.read('app.js')).toBe('precious')
  await restore(box, 'feat')
  expect(statSync(join(tree.path, 'build/results')).size).toBe(101 * 2 ** 20)
  expect([readlinkSync(join(tree.path, 'node_modules')), shared.read('app.js')]).toEqual([shared.path, 'precious'])
})

test('the main checkout, a locked worktree and one that holds another are never removed', async ({ box }) => {
  const repo = Checkout.init(box)
  const [locked, outer] = [await repo.worktree('locked'), await repo.worktree('outer')]
  repo.git('worktree', 'lock', '--reason', 'on a stick', locked.path)
  repo.git('worktree', 'add', join(outer.path, 'build/inner'))
  const before = repo.git('worktree', 'list')
  const reasons = {
    main: 'main checkout',
    [repo.path]: 'main checkout',
    locked: 'on a stick',
    outer: 'build/inner',
    none: 'no worktree',
  }
  for (const [name, reason] of Object.entries(reasons))
    expect((await refusal(box, name, '--force')).message).toContain(reason)
  expect(repo.git('worktree', 'list')).toBe(before)
})

test('saved work comes back beside what has happened since, and overwrites none of it', async ({ box }) => {
  const repo = Checkout.init(box)
  const tree = await repo.worktree('feat')
  tree.write({ 'README.md': 'first life' })
  const head = tree.git('rev-parse', 'HEAD')
  await remove(box, 'feat', '--force')
  await repo.worktree('feat')
  tree.commit({ 'README.md': 'second life' })

  const { path, note } = await restore(box, 'feat')
  const back = new Checkout(box, path)
  expect(note).toContain('detached HEAD')
  expect([back.read('README.md'), back.git('rev-parse', 'HEAD'), back.git('status', '--porcelain')]).toEqual([
    'first life',
    head,
    ' M README.md',
  ])
  expect([tree.read('README.md'), tree.git('status', '--porcelain')]).toEqual(['second life', ''])
})

test('a deleted branch comes back with its saved work, and a failed restore can be tried again', async ({ box }) => {
  const repo = Checkout.init(box)
  const tree = await repo.worktree('feat')
  tree.commit({ '.gitattributes': 'src/app.js filter=broken\n' })
  tree.write({ draft: 'work' })
  const before = stateOf(tree)
  await remove(box, 'feat', '--force')
  repo.git('branch', '-D', 'feat')
  collectGarbage(repo)

  repo.git('config', 'filter.broken.smudge', 'false')
  repo.git('config', 'filter.broken.required', 'true')
  expect((await box.refusal(['worktree', 'restore', 'feat'])).code).toBe('GIT_FAILED')
  repo.git('config', '--remove-section', 'filter.broken')
  await restore(box, 'feat')
  expect(stateOf(tree)).toEqual(before)
})

test("a submodule's own commits stop a removal, and come back", async ({ box }) => {
  const repo = Checkout.init(box)
  repo.git('submodule', 'add', Checkout.init(box, box.folder('library')).path, 'lib')
  repo.git('commit', '-m', 'A submodule')
  const [clean, tree] = [await repo.worktree('clean'), await repo.worktree('feat')]
  for (const each of [clean, tree]) each.git('submodule', 'update', '--init')
  expect((await remove(box, 'clean')).savedIn).toBeUndefined()

  const library = new Checkout(box, join(tree.path, 'lib'))
  const commit = library.commit({ fix: 'fix' }, 'Not pushed')
  tree.git('commit', '-am', 'Use the fix')
  expect((await refusal(box, 'feat')).message).toContain('Not pushed')
  await remove(box, 'feat', '--force')
  await repo.worktree('feat')
  const back = new Checkout(box, (await restore(box, 'feat')).path)
  expect([back.git('-C', 'lib', 'rev-parse', 'HEAD', '--show-toplevel'), back.git('status', '--porcelain')]).toEqual([
    `${commit}\n${back.path}/lib`,
    '',
  ])

  back.git('config', '--global', 'status.showUntrackedFiles', 'no')
  back.write({ 'lib/new.c': 'draft' })
  expect((await refusal(box, back.path)).message).toContain('Untracked: lib/new.c')
  back.git('-C', 'lib', 'tag', 'local')
  rmSync(back.path, { recursive: true })
  expect((await refusal(box, back.path)).message).toContain('Not pushed')
})

test('what git still has of a deleted folder is saved when its registration goes', async ({ box }) => {
  const repo = Checkout.init(box)
  const tree = await repo.worktree('feat')
  tree.write({ staged: 'only in the index' })
  tree.git('add', 'staged')
  rmSync(tree.path, { recursive: true })
  expect((await refusal(box, 'feat')).losses).toEqual([{ kind: 'changed', what: 'staged' }])
  await restore(box, 'feat')
  expect([tree.read('staged'), tree.git('status', '--porcelain')]).toEqual(['only in the index', 'A  staged'])
})

test("a link in the worktree's own place is not followed", async ({ box }) => {
  const tree = await Checkout.init(box).worktree('feat')
  const before = tree.contents()
  renameSync(tree.path, join(box.root, 'elsewhere'))
  symlinkSync(join(box.root, 'elsewhere'), tree.path)
  expect((await refusal(box, 'feat', '--force')).code).toBe('CANNOT_REMOVE')
  expect(tree.contents()).toEqual(before)
})

test("a removal leaves the main checkout's split index whole", async ({ box }) => {
  const repo = Checkout.init(box)
  repo.git('config', 'core.splitIndex', 'true')
  repo.git('update-index', '--split-index')
  const tree = await repo.worktree('feat')
  for (const file of globSync(join(repo.path, '.git/sharedindex.*'))) utimesSync(file, 1e9, 1e9)
  await remove(box, 'feat', '--cwd', tree.path)
  expect(repo.git('status', '--porcelain')).toBe('')
})

const OTHER_DISK = '/dev/shm'
const hasOtherDisk = existsSync(OTHER_DISK) && statSync(OTHER_DISK).dev !== statSync(tmpdir()).dev

test.skipIf(!hasOtherDisk)('a worktree on another disk is saved there, uncopied (needs /dev/shm)', async ({ box }) => {
  const disk = mkdtempSync(join(OTHER_DISK, 'callsign-test-'))
  onTestFinished(() => rmSync(disk, { recursive: true }))
  box.write('data/settings.json', { worktrees: { folder: disk } })
  const repo = Checkout.init(box)
  ;(await repo.worktree('clean')).write(manyFiles('node_modules', 300))
  expect([(await remove(box, 'clean')).savedIn, readdirSync(disk)]).toEqual([undefined, []])

  const tree = await repo.worktree('feat')
  const log = openSync(join(tree.path, 'log'), 'a')
  await remove(box, 'feat', '--force')
  writeFileSync(log, 'written late')
  closeSync(log)
  await restore(box, 'feat')
  expect([tree.read('log'), tree.git('status', '--porcelain')]).toEqual(['written late', '?? log'])
})
