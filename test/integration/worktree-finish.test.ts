import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import type { InputOf } from '../../src-shared/contract/operations.ts'
import { write } from '../support/agent-stores.ts'
import { agentIn, setState } from '../support/reporting-agent.ts'
import { Checkout } from '../support/repository.ts'
import { test } from './fixtures.ts'

const finish = (repo: Checkout, branch: string, options: Partial<InputOf<'worktreeFinish'>> = {}) =>
  repo.box.call('worktreeFinish', { cwd: repo.path, branch, ...options })
const unfinish = (repo: Checkout, branch: string) => repo.box.call('worktreeUnfinish', { cwd: repo.path, branch })
const failureOf = (call: Promise<unknown>) =>
  call.then(
    () => expect.unreachable('It was not refused.'),
    (error) => error.failure,
  )

/** Its files, its index, its branch and every other. */
const stateOf = (checkout: Checkout) => [
  checkout.contents(),
  checkout.git('ls-files', '--stage'),
  checkout.git('status', '--short', '--branch'),
  checkout.git('for-each-ref'),
]

test('a finish commits, merges and clears away, history keeps the conversation, and all of it can be undone', async ({
  box,
}) => {
  const repo = Checkout.init(box)
  const tree = await repo.worktree('feat/invoices')
  const { sessionId } = write.claude(box, {
    said: ['do it', 'done'],
    cwd: join(tree.path, 'src'),
    title: 'Bill people',
  })
  write.claude(box, { said: ['next door', 'yes'], cwd: box.folder('home/shop.worktrees/feat-invoices.old') })
  await box.history()
  tree.commit({ 'invoice.js': 'one\n' })
  tree.write({ 'invoice.js': 'two\n', 'new ü.txt': 'new\n' })
  repo.commit({ other: 'moved on\n' })
  repo.write({ 'README.md': 'staged\n' })
  repo.git('add', '.')
  repo.write({ 'README.md': 'edited\n', notes: 'untracked', '.env': 'ignored' })
  const [own, before, work] = [repo.git('status', '--short'), stateOf(repo).slice(0, 3), tree.contents()]

  const done = await box.json(['worktree', 'finish', 'feat/invoices'])
  expect(done).toMatchObject({ base: 'main', commit: repo.git('rev-parse', 'main'), removed: true })
  expect(repo.git('log', '-1', '--format=%s', 'main')).toBe("Merge branch 'feat/invoices'")
  expect(repo.git('log', '-1', '--format=%s', 'main^2')).toBe('Bill people')
  expect([repo.read('invoice.js'), repo.read('new ü.txt'), repo.read('README.md')]).toEqual([
    'two\n',
    'new\n',
    'edited\n',
  ])
  expect([repo.git('status', '--short'), repo.git('show', ':README.md'), repo.git('stash', 'list')]).toEqual([
    own,
    'staged',
    '',
  ])
  expect([existsSync(tree.path), repo.branches()]).toEqual([false, ['main']])
  expect((await repo.list()).gone).toMatchObject([{ branch: 'feat/invoices', mergedInto: 'main' }])
  for (const query of ['feat/invoices', 'INVOICES']) {
    expect((await box.history(query)).conversations).toMatchObject([
      { name: { text: 'Bill people' }, branch: 'feat/invoices', project: repo.path },
    ])
  }

  expect((await box.run(['worktree', 'unfinish', 'feat/invoices'])).stdout).toContain('main is as it was')
  expect([stateOf(repo).slice(0, 3), tree.contents()]).toEqual([before, work])
  expect(tree.git('status', '--short', '--branch')).toBe('## feat/invoices')
  expect((await failureOf(unfinish(repo, 'feat/invoices'))).code).toBe('NOT_FOUND')

  // Its conversation goes on in the same folder, from the base that now has its work.
  await finish(repo, 'feat/invoices')
  box.silentAgent('claude')
  await box.call('spawn', { resume: sessionId, recreate: true })
  expect([tree.git('rev-parse', 'HEAD'), tree.read('other')]).toEqual([repo.git('rev-parse', 'main'), 'moved on\n'])
})

test('a squash is one signed commit that the hooks have seen, and the branch’s own commits outlast gc', async ({
  box,
}) => {
  const repo = Checkout.init(box)
  const tree = await repo.worktree('feat')
  tree.commit({ a: 'a' })
  const tip = tree.commit({ b: 'b' })
  const signature = String.raw`printf '\n[GNUPG:] SIG_CREATED \n' >&2; printf -- '-----BEGIN PGP SIGNATURE-----\n\nx\n-----END PGP SIGNATURE-----\n'`
  box.script('signer', `cat >/dev/null; ${signature}`)
  repo.git('config', 'gpg.program', 'signer')
  repo.git('config', 'commit.gpgSign', 'yes')
  repo.hook(
    'commit-msg',
    'grep -q "^feat:" "$1" || { echo "Say what kind it is"; exit 1; }; printf "\\nChange-Id: 1\\n" >> "$1"',
  )
  repo.hook('post-merge', 'echo "after the merge, $WHO"')
  const before = stateOf(repo)

  const refusal = await box.refusal(['worktree', 'finish', 'feat', '--squash'])
  expect([refusal.code, refusal.output, stateOf(repo)]).toEqual(['GIT_FAILED', 'Say what kind it is', before])
  const message = 'feat: `$(both)`\n\n#12 is fixed'
  const { stdout } = await box.run(['worktree', 'finish', 'feat', '--squash', '--message', message], { WHO: 'caller' })
  expect(stdout).toMatch(/^after the merge, caller\nMerged feat into main/)
  expect([repo.git('log', '-1', '--format=%B'), repo.git('rev-list', '--count', 'main')]).toEqual([
    `${message}\n\nChange-Id: 1`,
    '2',
  ])
  expect(repo.git('cat-file', 'commit', 'main')).toContain('gpgsig -----BEGIN PGP')

  repo.git('reflog', 'expire', '--expire=now', '--all')
  repo.git('gc', '--prune=now', '--quiet')
  await unfinish(repo, 'feat')
  expect([tree.git('rev-parse', 'HEAD'), stateOf(repo)]).toEqual([tip, before])
})

test('a commit runs the hooks and shows what they print, and one that they refuse leaves the index as it was', async ({
  box,
}) => {
  const repo = Checkout.init(box)
  repo.write({ '.gitignore': 'secret\n', '.worktreeinclude': 'secret\n', secret: 'key' })
  const tree = await repo.worktree('feat')
  const commit = () => box.call('worktreeCommit', { cwd: repo.path, branch: 'feat', message: '--amend\n\n# Why' })
  expect((await failureOf(commit())).message).toContain('does not ignore them:\n  secret')
  rmSync(join(tree.path, 'secret'))
  expect((await failureOf(commit())).message).toContain('nothing to commit')
  tree.write({ 'README.md': 'staged' })
  tree.git('add', '.')
  tree.write({ 'README.md': 'edited', fresh: 'new' })
  const before = stateOf(tree)
  repo.hook('pre-commit', String.raw`printf '\033[31m2 tests failed\033[0m\n'; exit 1`)
  expect(await failureOf(commit())).toMatchObject({ code: 'GIT_FAILED', output: '2 tests failed' })
  expect([(await failureOf(finish(repo, 'feat'))).output, stateOf(tree)]).toEqual(['2 tests failed', before])

  repo.hook('pre-commit', 'echo formatted > fresh; exit 1')
  await failureOf(commit())
  expect([tree.read('fresh'), stateOf(tree).slice(1)]).toEqual(['formatted\n', before.slice(1)])

  // While a hook runs, the repository's other worktrees can be used.
  const [begun, go] = [join(box.root, 'begun'), join(box.root, 'go')]
  repo.hook('pre-commit', `touch ${begun}; until [ -e ${go} ]; do sleep 0.05; done; echo all passed`)
  const committing = commit()
  await expect.poll(() => existsSync(begun)).toBe(true)
  await repo.worktree('other')
  expect((await failureOf(commit())).message).toContain('under way')
  box.write('go', '')
  expect(await committing).toEqual({ commit: tree.git('rev-parse', 'HEAD'), output: 'all passed' })
  expect([tree.git('log', '-1', '--format=%B'), tree.git('status', '--short')]).toEqual(['--amend\n\n# Why', ''])
})

test('a conflict changes nothing and lists the files, and once it is resolved the finish goes through', async ({
  box,
}) => {
  const repo = Checkout.init(box)
  const tree = await repo.worktree('feat')
  tree.commit({ 'README.md': 'theirs\n' })
  tree.write({ 'a b.txt': 'not committed\n' })
  repo.commit({ 'README.md': 'ours\n', 'a b.txt': 'ours\n' })
  const before = [stateOf(repo), stateOf(tree)]
  const refusal = await box.refusal(['worktree', 'finish', 'feat'])
  expect(refusal).toMatchObject({ code: 'MERGE_CONFLICT', files: ['README.md', 'a b.txt'], exit: 1 })
  expect([stateOf(repo), stateOf(tree)]).toEqual(before)

  rmSync(join(tree.path, 'a b.txt'))
  const other = await repo.worktree('other')
  other.write({ more: '' })
  expect(() => repo.git('merge', 'feat')).toThrow('Command failed')
  expect((await failureOf(finish(repo, 'other'))).message).toContain('a merge is under way')
  expect(other.git('status', '--short')).toBe('?? more')
  repo.git('merge', '--abort')

  expect(() => tree.git('merge', 'main')).toThrow('Command failed')
  expect(await failureOf(finish(repo, 'feat'))).toMatchObject({ code: 'MERGE_CONFLICT', files: ['README.md'] })
  tree.write({ 'README.md': 'both\n' })
  tree.git('add', '.')
  await finish(repo, 'feat')
  expect([repo.read('README.md'), repo.git('log', '--merges', '--format=%s')]).toEqual(['both\n', 'feat'])
})

test("the user's own files in the base's checkout stop a merge that would touch them, whatever git's config", async ({
  box,
}) => {
  const repo = Checkout.init(box)
  repo.commit({
    gone: 'x',
    quiet: 'x',
    'was/folder': 'x',
    'book.nb': 'code\n',
    '.gitattributes': '*.nb filter=strip\n',
  })
  repo.git('config', 'filter.strip.clean', 'sed /^output/d')
  repo.git('config', 'merge.autoStash', 'true')
  repo.git('config', 'status.showUntrackedFiles', 'no')
  const tree = await repo.worktree('feat')
  tree.git('rm', '-r', 'gone', 'was')
  const names = ['README.md', 'src/app.js', 'quiet', 'book.nb', 'new', '.env', 'build/out', 'link/inner', 'was', 'dir']
  tree.write(Object.fromEntries(names.map((name) => [name, 'task\n'])))
  tree.git('add', '--force', '.')
  tree.git('commit', '-m', 'All')

  repo.write({ 'src/app.js': 'staged', 'book.nb': 'code\noutput\n' })
  repo.git('add', 'src', 'book.nb')
  repo.git('update-index', '--assume-unchanged', 'quiet')
  const mine = ['README.md', 'gone', 'quiet', 'new', '.env', 'build/out', 'build/other', 'was/mine', 'dir/mine']
  repo.write(Object.fromEntries(mine.map((name) => [name, 'mine\n'])))
  symlinkSync(box.folder('elsewhere'), join(repo.path, 'link'))
  const before = stateOf(repo)
  const { code, files } = await failureOf(finish(repo, 'feat', { force: true }))
  expect([code, files, stateOf(repo)]).toEqual([
    'WOULD_LOSE_WORK',
    ['.env', 'README.md', 'book.nb', 'build/out', 'dir/', 'gone', 'link', 'new', 'quiet', 'src/app.js', 'was/mine'],
    before,
  ])
})

test('it refuses while an agent works in the worktree or the base, and closes panes only when forced', async ({
  box,
}) => {
  const repo = Checkout.init(box)
  const { id, cwd } = await agentIn(box, 'Worker', 'working', '--worktree', 'feat')
  const tree = new Checkout(box, cwd)
  tree.write({ work: 'half', '.env': 'only here' })
  const before = [stateOf(repo), stateOf(tree)]
  const refused = (options = {}) => failureOf(finish(repo, 'feat', options))
  for (const options of [{ force: true }, { keep: true }]) expect((await refused(options)).paneId).toBe(id)
  await setState(box, 'Worker', 'done')
  const lead = await agentIn(box, 'Lead', 'working')
  expect((await refused({ force: true })).paneId).toBe(lead.id)
  expect(await box.call('landingOptions', { cwd, branch: 'feat' })).toMatchObject({
    into: 'main',
    uncommittedFiles: 1,
    message: 'Worker',
    workingPaneIds: [lead.id],
  })

  const asLead = { CALLSIGN_PANE: lead.id }
  expect((await box.refusal(['worktree', 'finish', 'feat'], asLead)).losses).toEqual([
    { kind: 'pane', what: `Worker (${id})` },
    { kind: 'ignored', what: '.env' },
  ])
  expect([stateOf(repo), stateOf(tree)]).toEqual(before)
  expect(await box.json(['worktree', 'finish', 'feat', '--keep'], asLead)).toMatchObject({ removed: false })
  expect([repo.read('work'), (await box.show(id)).state, repo.branches()]).toEqual(['half', 'idle', ['feat', 'main']])
  expect(await finish(repo, 'feat', { force: true })).toMatchObject({
    removed: true,
    wasMerged: true,
    closedPaneIds: [id],
  })

  await setState(box, 'Lead', 'done')
  await unfinish(repo, 'feat')
  expect([existsSync(join(repo.path, 'work')), tree.read('work'), tree.read('.env')]).toEqual([
    false,
    'half',
    'only here',
  ])
})

test('it merges into the branch that the task began from, wherever that is checked out', async ({ box }) => {
  const repo = Checkout.init(box)
  repo.git('init', '--bare', box.folder('remote.git'))
  repo.git('remote', 'add', 'origin', join(box.root, 'remote.git'))
  repo.git('push', '-u', 'origin', 'main')
  repo.git('tag', 'v1')
  const first = repo.git('rev-parse', 'main')
  const intoOf = async (branch: string) => (await finish(repo, branch)).base
  const task = async (branch: string, ...options: string[]) =>
    (await repo.worktree(branch, ...options)).commit({ [branch]: '' })

  repo.git('switch', '-c', 'release')
  const tip = await task('fix')
  repo.git('switch', 'main')
  await task('remote', '--base', 'origin/main')
  await task('tagged', '--base', 'v1')
  await box.restart()
  expect([await intoOf('fix'), repo.git('rev-parse', 'release', 'main')]).toEqual(['release', `${tip}\n${first}`])
  expect(await intoOf('remote')).toBe('main')
  expect((await failureOf(finish(repo, 'tagged'))).message).toMatch(/"v1", which is no local branch.*--base/)
  expect((await finish(repo, 'tagged', { base: 'release' })).base).toBe('release')
  expect((await failureOf(finish(repo, 'main'))).message).toContain('main checkout')

  // One that Callsign did not make goes by the main checkout's branch.
  repo.git('worktree', 'add', '-b', 'by-hand', join(box.home, 'by-hand'))
  new Checkout(box, join(box.home, 'by-hand')).commit({ hand: '' })
  expect(await intoOf('by-hand')).toBe('main')
  expect((await failureOf(unfinish(repo, 'remote'))).message).toContain('main has moved on')
  repo.git('branch', 'by-hand', first)
  expect((await failureOf(unfinish(repo, 'by-hand'))).message).toContain('by-hand has been reset or rewritten')
  repo.git('branch', '--unset-upstream')
  repo.git('push', 'origin', 'main')
  expect((await failureOf(unfinish(repo, 'by-hand'))).message).toContain('main has been pushed')
})

test('only what the base has already is cleared as merged, by a merge or a squash', async ({ box }) => {
  const repo = Checkout.init(box)
  const trees: Record<string, Checkout> = {}
  for (const name of ['fresh', 'open', 'merged', 'squashed', 'dirty']) {
    trees[name] = await repo.worktree(name)
    if (name !== 'fresh') trees[name].commit({ [name]: name })
  }
  repo.git('merge', '--no-edit', 'merged', 'dirty')
  repo.git('merge', '--squash', 'squashed')
  const tip = repo.commit({ later: '' })
  trees['dirty']!.write({ more: '' })
  for (const name of ['fresh', 'open', 'dirty'])
    expect((await failureOf(finish(repo, name, { ifMerged: true, force: true }))).code).toBe('WOULD_LOSE_WORK')
  for (const name of ['merged', 'squashed'])
    expect(await finish(repo, name, { ifMerged: true })).toMatchObject({ removed: true, wasMerged: true, commit: tip })
  expect(repo.branches()).toEqual(['dirty', 'fresh', 'main', 'open'])
  repo.commit({ after: '' })
  await unfinish(repo, 'squashed')
  expect(trees['squashed']!.read('squashed')).toBe('squashed')

  // The repository's own trunk is no task, though the main checkout's branch has all of it.
  repo.git('switch', '-c', 'topic')
  repo.git('worktree', 'add', join(box.home, 'trunk'), 'main')
  repo.git('update-ref', 'refs/remotes/origin/main', 'main')
  repo.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/main')
  expect((await failureOf(finish(repo, 'main', { ifMerged: true }))).code).toBe('WOULD_LOSE_WORK')
})

test('a merge that git gives up on half way is taken back, and a lock of the user’s is left alone', async ({ box }) => {
  const repo = Checkout.init(box)
  repo.commit({ '.gitattributes': 'z filter=fussy\n', 'far/away': 'old' })
  const tree = await repo.worktree('feat')
  tree.commit({ 'far/away': 'outside the sparse checkout' })
  repo.git('sparse-checkout', 'set', '--cone', 'src', 'deep')
  tree.git('rm', 'src/app.js')
  tree.commit({ 'README.md': 'one\ntwo\nthree\nfour\n', 'deep/er/new': 'new', z: 'last' })
  const before = stateOf(repo)

  repo.write({ '.git/index.lock': 'mine' })
  expect((await failureOf(finish(repo, 'feat'))).code).toBe('GIT_FAILED')
  expect(readFileSync(join(repo.path, '.git/index.lock'), 'utf8')).toBe('mine')
  rmSync(join(repo.path, '.git/index.lock'))

  for (const [key, value] of [
    ['required', 'true'],
    ['clean', 'cat'],
    ['smudge', 'exit 1'],
  ])
    repo.git('config', `filter.fussy.${key}`, value!)
  expect((await failureOf(finish(repo, 'feat'))).message).toContain('fussy')
  expect([stateOf(repo), existsSync(join(repo.path, 'deep'))]).toEqual([before, false])
  repo.write({ '.git/info/attributes': 'README.md filter=fussy\n' })
  expect((await failureOf(finish(repo, 'feat'))).message).toMatch(/^git merge failed.*will be put back/s)
  repo.git('config', 'filter.fussy.smudge', 'cat')
  expect((await finish(repo, 'feat')).removed).toBe(true)
})

test('what happens while the hooks of a merge run is not held up, and is not overwritten', async ({ box }) => {
  const repo = Checkout.init(box)
  const first = repo.git('rev-parse', 'main')
  for (const name of ['one', 'two', 'three']) (await repo.worktree(name)).commit({ [name]: name })
  const [begun, go] = [join(box.root, 'begun'), join(box.root, 'go')]
  repo.hook('pre-commit', `touch ${begun}; until [ -e ${go} ]; do sleep 0.05; done`)
  const squashWhile = async (branches: string[], meanwhile: () => unknown) => {
    for (const file of [begun, go]) rmSync(file, { force: true })
    const finishes = Promise.all(branches.map((branch) => finish(repo, branch, { squash: true })))
    await expect.poll(() => existsSync(begun)).toBe(true)
    await repo.list()
    meanwhile()
    box.write('go', '')
    return finishes
  }

  await squashWhile(['one', 'two'], () => repo.git('switch', '-c', 'mine'))
  expect([repo.git('rev-parse', 'HEAD'), repo.git('status', '--short')]).toEqual([first, ''])
  expect(repo.git('diff', '--name-only', 'mine', 'main')).toBe('one\ntwo')
  const refusal = await failureOf(squashWhile(['three'], () => repo.git('branch', '--force', 'main', first)))
  expect(refusal.message).toContain('main has moved meanwhile')
  expect([repo.git('rev-parse', 'main'), repo.branches()]).toEqual([first, ['main', 'mine', 'three']])
})

test('a submodule is moved on and back, and nothing in one is lost or left out in silence', async ({ box }) => {
  const library = Checkout.init(box, join(box.home, 'library'))
  const repo = Checkout.init(box)
  repo.git('submodule', 'add', library.path, 'vendor/lib')
  repo.git('commit', '-m', 'Add the library')
  repo.write({ 'vendor/lib/.env': 'mine' })
  const tip = library.commit({ newer: '' })
  const before = stateOf(repo).slice(0, 3)
  const tree = await repo.worktree('feat')
  tree.git('submodule', 'update', '--init', '--remote')

  tree.git('clone', library.path, 'cloned')
  expect((await failureOf(finish(repo, 'feat', { force: true }))).message).toContain('of its own:\n  cloned/')
  rmSync(join(tree.path, 'cloned'), { recursive: true })
  tree.write({ 'vendor/lib/draft': '' })
  expect((await failureOf(finish(repo, 'feat'))).losses).toEqual([{ kind: 'untracked', what: 'vendor/lib/draft' }])
  await finish(repo, 'feat', { keep: true })
  expect(repo.git('rev-parse', 'main:vendor/lib')).toBe(tip)
  tree.git('branch', '--move', 'renamed')
  expect((await unfinish(repo, 'renamed')).branch).toBe('renamed')
  expect([stateOf(repo).slice(0, 3), repo.branches()]).toEqual([before, ['main', 'renamed']])

  for (const file of ['vendor/lib', 'vendor']) {
    tree.git('rm', '-rf', 'vendor')
    tree.commit({ [file]: 'a file now' })
    expect((await failureOf(finish(repo, 'renamed', { force: true }))).files).toEqual(['vendor/lib/'])
  }
})

test('in a bare repository a worktree goes by its HEAD, and an undo from the removed folder brings back the task', async ({
  box,
}) => {
  const bare = new Checkout(box, join(box.home, 'bare.git'))
  Checkout.init(box).git('clone', '--bare', '.', bare.path)
  const tree = new Checkout(box, join(box.home, 'feat'))
  bare.git('worktree', 'add', '-b', 'feat', tree.path)
  tree.write({ abandoned: '' })
  await box.call('worktreeRemove', { cwd: bare.path, branch: 'feat', force: true })
  await bare.worktree('feat')
  const tip = tree.commit({ work: '' })
  expect(await box.call('changes', { cwd: tree.path })).toMatchObject({ base: 'main', commits: 1 })

  const script = 'cd "$0" && "$@" worktree finish feat && "$@" worktree unfinish feat'
  const { stdout } = await box.exec('sh', ['-c', script, tree.path, ...box.command])
  expect(stdout).toMatch(/Merged feat into main.*main is as it was/s)
  expect([tree.git('status', '--short', '--branch'), tree.git('rev-parse', 'HEAD')]).toEqual(['## feat', tip])
})
