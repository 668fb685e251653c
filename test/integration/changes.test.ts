import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { write } from '../support/agent-stores.ts'
import { Checkout } from '../support/repository.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

const numbered = (count: number, word = 'line') =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join('')
const ODD_NAME = '-a "b"\t*[c]\né.txt'

/** A file that is in a review is read along with its neighbours, and must come out as it does by itself. */
async function expectSameInReview(box: Sandbox, cwd: string) {
  const { files } = await box.call('changes', { cwd })
  const showAll = () => Promise.all(files.map(({ path, from }) => box.call('fileChanges', { cwd, path, from })))
  const alone = await showAll()
  await box.call('review', { cwd })
  expect(await showAll()).toEqual(alone)
}

test('changes of every kind are listed from where the branch parted, and their patch applies, whatever git is set to', async ({
  box,
}) => {
  const repo = Checkout.init(box)
  const plain = ['mode.sh', 'gone.txt', 'becomes-link', 'becomes-folder'].map((name) => [name, `${name}\n`])
  repo.commit({
    ...Object.fromEntries(plain),
    'staged.txt': numbered(9, 'a'),
    'moved.txt': numbered(9, 'b'),
    'touched.bin': 'a\0',
    'data.bin': 'b\0',
    'latin.txt': 'cafe\n',
    'crlf.txt': 'a\r\nb\r\n',
  })
  const [task, copy] = [await repo.worktree('task'), await repo.worktree('copy')]
  const at = (name: string) => join(task.path, name)
  repo.commit({ 'later.txt': 'on the base\n' })
  task.commit({ 'README.md': 'one\n\nthree\n' })
  task.git('mv', 'staged.txt', 'src/staged.txt')
  renameSync(at('moved.txt'), at('src/moved.txt'))
  chmodSync(at('mode.sh'), 0o755)
  for (const name of ['gone.txt', 'becomes-link', 'becomes-folder']) rmSync(at(name))
  symlinkSync('/nowhere', at('becomes-link'))
  utimesSync(at('touched.bin'), 1, 1)
  writeFileSync(at('latin.txt'), 'café\n', 'latin1')
  task.write({
    [ODD_NAME]: 'no end',
    'data.bin': 'c\0',
    'crlf.txt': 'a\r\nc\r\n',
    empty: '',
    'becomes-folder/in': 'in\n',
    '.env': 'ignored\n',
  })
  const config = {
    noprefix: 'true',
    external: 'false',
    relative: 'true',
    renames: 'false',
    context: '0',
    suppressBlankEmpty: 'true',
    autoRefreshIndex: 'false',
    'loud.textconv': 'false',
    orderFile: 'missing',
  }
  for (const [key, value] of Object.entries(config)) repo.git('config', `diff.${key}`, value)
  repo.git('config', 'color.ui', 'always')
  repo.write({ '.git/info/attributes': '*.md diff=loud\nlatin.txt diff=cpp\n' })
  repo.hook('post-index-change', `touch ${box.root}/hook-ran`)
  const index = join(repo.path, '.git/worktrees/task/index')
  const indexBefore = [readFileSync(index), statSync(index).mtimeMs]

  const file = (path: string, status: string, added: number, removed: number, more = {}) => ({
    path,
    status,
    added,
    removed,
    ...more,
  })
  expect(await box.json(['changes', '--cwd', at('src')])).toEqual({
    base: 'main',
    commits: 1,
    files: [
      file(ODD_NAME, 'untracked', 1, 0),
      file('README.md', 'modified', 1, 1),
      file('becomes-folder', 'deleted', 0, 1),
      file('becomes-folder/in', 'untracked', 1, 0),
      file('becomes-link', 'modified', 1, 1),
      file('crlf.txt', 'modified', 1, 1),
      file('data.bin', 'modified', 0, 0, { binary: true }),
      file('empty', 'untracked', 0, 0),
      file('gone.txt', 'deleted', 0, 1),
      file('latin.txt', 'modified', 1, 1),
      file('mode.sh', 'modified', 0, 0),
      file('src/moved.txt', 'renamed', 0, 0, { from: 'moved.txt' }),
      file('src/staged.txt', 'renamed', 0, 0, { from: 'staged.txt' }),
    ],
  })
  const uncommitted = await box.call('changes', { cwd: task.path, uncommitted: true })
  expect(uncommitted.files.map(({ path }) => path)).not.toContain('README.md')

  const shown = (path: string, from?: string) => box.call('fileChanges', { cwd: task.path, path, from })
  expect(await shown('README.md')).toEqual({ patch: '@@ -1,3 +1,3 @@\n one\n-two\n+\n three\n' })
  expect(await shown(ODD_NAME)).toEqual({ patch: '@@ -0,0 +1 @@\n+no end\n\\ No newline at end of file\n' })
  expect(await shown('becomes-folder')).toEqual({ patch: '@@ -1 +0,0 @@\n-becomes-folder\n' })
  expect(await shown('becomes-link')).toEqual({
    patch: '@@ -1 +1 @@\n-becomes-link\n+/nowhere\n\\ No newline at end of file\n',
    note: 'It was a file, and is now a symbolic link.',
  })
  expect(await shown('latin.txt')).toEqual({ patch: '@@ -1 +1 @@\n-cafe\n+café\n' })
  expect(await shown('mode.sh')).toEqual({ patch: '', note: 'It is now executable.' })
  expect(await shown('src/moved.txt', 'moved.txt')).toEqual({ patch: '' })
  expect(await shown('data.bin')).toEqual({})
  expect(await shown('.env')).toEqual({ patch: '' })
  await expectSameInReview(box, task.path)

  const { stdout } = await box.run(['changes', '--cwd', task.path, '--patch'])
  expect(stdout).toMatch(/^Against main: 1 commit, 13 files, \+6 −6\nuntracked +\+1 +-a "b"\\x09/)
  expect(stdout).toMatch(/^renamed +moved.txt → src\/moved.txt$/m)
  expect([readFileSync(index), statSync(index).mtimeMs]).toEqual(indexBefore)
  expect(existsSync(join(box.root, 'hook-ran'))).toBe(false)
  copy.git('apply', box.write('all.patch', stdout))
  rmSync(at('.env'))
  expect(copy.contents()).toEqual(task.contents())
})

test('conflicts, submodules, other repositories and a repository with no commit are listed', async ({ box }) => {
  const library = Checkout.init(box, box.folder('library'))
  const repo = Checkout.init(box)
  repo.git('submodule', 'add', library.path, 'library')
  repo.git('commit', '-m', 'Library')
  repo.git('switch', '-c', 'other')
  repo.commit({ 'README.md': 'theirs\n' })
  repo.git('switch', 'main')
  repo.commit({ 'README.md': 'ours\n' })
  expect(() => repo.git('merge', 'other')).toThrow()
  const moved = new Checkout(box, join(repo.path, 'library')).commit({ 'new.txt': 'new\n' })
  repo.git('init', 'inner')
  const inner = new Checkout(box, join(repo.path, 'inner'))
  inner.write({ 'staged.txt': 'a\n', 'new.txt': 'b\nc\n' })
  inner.git('add', 'staged.txt')

  expect((await box.json(['changes'])).files).toEqual([
    { path: 'README.md', status: 'conflicted', added: 4, removed: 0 },
    { path: 'inner', status: 'untracked', added: 0, removed: 0 },
    { path: 'library', status: 'modified', added: 1, removed: 1 },
  ])
  const shown = (path: string) => box.call('fileChanges', { cwd: repo.path, path })
  expect(await shown('library')).toEqual({
    patch: expect.stringContaining(`+Subproject commit ${moved}`),
    note: 'It is a submodule.',
  })
  expect(await shown('inner')).toEqual({ patch: '', note: 'It is a repository of its own.' })
  for (const { path, version } of (await box.call('review', { cwd: repo.path })).files.slice(1))
    await expect(box.call('discardFile', { cwd: repo.path, path, version })).rejects.toMatchObject({
      failure: { code: 'UNSUPPORTED' },
    })

  expect(await box.call('changes', { cwd: inner.path })).toMatchObject({
    commits: 0,
    files: [
      { path: 'new.txt', status: 'untracked', added: 2 },
      { path: 'staged.txt', status: 'added', added: 1 },
    ],
  })
})

test('a pane or a closed conversation stands for its worktree, and what has no checkout is refused with the cause', async ({
  box,
}) => {
  const repo = Checkout.init(box)
  const task = await repo.worktree('task')
  task.write({ 'new.txt': 'new\n' })
  const { sessionId } = write.claude(box, { said: ['Fix it', 'Done'], cwd: task.path })
  await box.spawn('shell', '--cwd', task.path, '--name', 'Worker')
  for (const target of ['Worker', sessionId])
    expect((await box.json(['changes', target])).files).toMatchObject([{ path: 'new.txt' }])

  const codeOf = (input: object) => box.call('changes', input).catch(({ failure }) => failure.code)
  expect(await codeOf({ target: 'Worker', cwd: task.path })).toBe('INVALID_INPUT')
  expect(await codeOf({ cwd: box.home })).toBe('NOT_A_REPOSITORY')
  expect(await codeOf({ cwd: join(box.home, 'nowhere') })).toBe('MISSING_FOLDER')
  await box.call('worktreeRemove', { cwd: repo.path, branch: 'task', force: true })
  expect(await codeOf({ target: sessionId })).toBe('MISSING_FOLDER')
})

test('huge and generated files are folded, and images come as addresses, each within a limit', async ({ box }) => {
  const repo = Checkout.init(box)
  repo.commit({
    '.gitattributes': 'api.ts linguist-generated\n*.snap -diff\nours.lock linguist-generated=false\n',
    'art/logo.png': 'old\0',
    'long.txt': numbered(20),
  })
  const folded = {
    'api.ts': ['a\n', 'generated'],
    'a.snap': ['a\n', 'generated'],
    'web/package-lock.json': ['a\n', 'generated'],
    'bundle.js': [`${'a;'.repeat(2000)}\n`, 'generated'],
    'large.txt': [numbered(2001), 'large'],
  }
  repo.write(Object.fromEntries(Object.entries(folded).map(([path, [text]]) => [path, text!])))
  repo.write({ 'ours.lock': 'a\n', 'art/logo.png': 'new\0', 'long.txt': numbered(21) })
  repo.write({ 'huge.png': '\0'.repeat(6_000_000), 'huge.txt': `${'x'.repeat(999)}\n`.repeat(9000) })
  const shown = (path: string, more = {}) => box.call('fileChanges', { cwd: repo.path, path, ...more })

  for (const [path, [, why]] of Object.entries(folded)) {
    expect(await shown(path), path).toEqual({ folded: why })
    expect((await shown(path, { unfold: true })).patch, path).toMatch(/^@@ -0,0 /)
  }
  expect((await shown('ours.lock')).patch).toContain('+a')
  expect((await shown('long.txt')).patch).toMatch(/^@@ -18,3 /)
  expect((await shown('long.txt', { wholeFile: true })).patch).toMatch(/^@@ -1,20 /)
  const address = (text: string) => `data:image/png;base64,${btoa(text)}`
  expect(await shown('art/logo.png')).toEqual({ images: { old: address('old\0'), new: address('new\0') } })
  expect(await shown('huge.png')).toEqual({ note: 'An image of more than 5 MiB is not shown.' })
  expect(await shown('huge.txt', { unfold: true })).toEqual({ folded: 'too large' })
  await expectSameInReview(box, repo.path)
  expect(await box.refusal(['changes', '--patch'])).toMatchObject({
    code: 'TOO_LARGE',
    message: expect.stringContaining('8 MiB'),
  })
})

test('a file that a sparse checkout leaves off the disk is shown as it was committed, and not as deleted', async ({
  box,
}) => {
  const task = await Checkout.init(box).worktree('task')
  task.commit({ 'src/app.js': 'changed\n' })
  task.git('sparse-checkout', 'set', '--cone', '--sparse-index', 'docs')
  const [cwd, path] = [task.path, 'src/app.js']
  task.write({ 'new.txt': 'new\n' })
  expect((await box.call('changes', { cwd })).files).toMatchObject([{ path: 'new.txt' }, { path, status: 'modified' }])
  expect(await box.call('fileChanges', { cwd, path })).toEqual({ patch: '@@ -1 +1 @@\n-app\n+changed\n' })
})

test('a flood of untracked files leaves those nearest the root listed, and says how many are not', async ({ box }) => {
  const repo = Checkout.init(box)
  mkdirSync(join(repo.path, 'deps'))
  for (let index = 0; index < 5010; index++) writeFileSync(join(repo.path, 'deps', String(index)), '')
  repo.write({ 'work.txt': 'work\n' })
  const { files, omitted } = await box.call('changes', { cwd: repo.path })
  expect([files.length, files.at(-1)?.path, omitted]).toEqual([5000, 'work.txt', 11])
})

test("a client's path never leads out of the checkout", async ({ box }) => {
  const repo = Checkout.init(box)
  const outside = box.write('home/outside/notes.png', 'private\n')
  symlinkSync(join(box.home, 'outside'), join(repo.path, 'link'))
  const cwd = repo.path
  for (const path of ['../outside/notes.png', outside, '.git/config', 'src/../README.md', 'src/']) {
    const calls = [
      box.call('fileChanges', { cwd, path }),
      box.call('discardFile', { cwd, path: 'README.md', from: path, version: '' }),
      box.call('saveComment', { cwd, path, side: 'new', firstLine: 1, lastLine: 1, quote: '', text: 'a' }),
    ]
    const codes = await Promise.all(calls.map((call) => call.catch(({ failure }) => failure.code)))
    expect(codes, path).toEqual(['INVALID_INPUT', 'INVALID_INPUT', 'INVALID_INPUT'])
  }
  expect(await box.call('fileChanges', { cwd, path: 'link/notes.png' })).toEqual({ patch: '' })
  await expect(box.call('undoDiscard', { cwd, undoId: '../..' })).rejects.toMatchObject({
    failure: { code: 'NOT_FOUND' },
  })
})
