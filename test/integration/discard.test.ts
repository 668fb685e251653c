import { chmodSync, existsSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { Checkout } from '../support/repository.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

const stateOf = (checkout: Checkout) => ({
  files: checkout.contents(),
  index: checkout.git('ls-files', '--stage'),
  status: checkout.git('status', '--porcelain'),
})

function discardsIn(box: Sandbox, { path: cwd }: Checkout, uncommitted?: boolean) {
  const files = async () => (await box.call('review', { cwd, uncommitted })).files
  const discard = async ({ path, from, version }: { path: string; from?: string; version: string }) =>
    (await box.call('discardFile', { cwd, uncommitted, path, from, version })).undoId
  return {
    files,
    discard,
    discardAt: async (path: string) => discard((await files()).find((file) => file.path === path)!),
    undo: (undoId: string) => box.call('undoDiscard', { cwd, undoId }),
  }
}

const refusal = (code: string, words = '') => ({ failure: { code, message: expect.stringContaining(words) } })

test("every kind of change is discarded, and comes back as it was after a kill and git's gc", async ({ box }) => {
  const repo = Checkout.init(box)
  repo.commit({
    'staged.txt': 'a\n',
    'moved.txt': 'moved\n',
    'mv.txt': 'mv\n',
    'gone/a.txt': 'gone\n',
    link: 'file\n',
    '.gitattributes': '*.bat text eol=crlf\n',
    'run.bat': 'a\r\n',
  })
  const task = await repo.worktree('task')
  const at = (name: string) => join(task.path, name)
  const clean = stateOf(task)
  task.commit({ 'README.md': 'committed\n', 'added.txt': 'added\n' })
  task.write({ 'staged.txt': 'only in the index\n', 'intended.txt': 'intended\n' })
  task.git('add', 'staged.txt')
  task.git('add', '--intent-to-add', 'intended.txt')
  task.write({ 'staged.txt': 'on disk\n', 'new/-*\n.txt': 'odd\0', 'run.bat': 'mixed\r\nends\n' })
  chmodSync(at('staged.txt'), 0o750)
  task.git('mv', 'moved.txt', 'src/moved.txt')
  renameSync(at('mv.txt'), at('src/mv.txt'))
  for (const name of ['gone', 'link']) rmSync(at(name), { recursive: true })
  symlinkSync(box.write('home/outside.txt', 'outside\n'), at('link'))
  const changed = stateOf(task)
  const { files, discard, undo } = discardsIn(box, task)

  const undoIds: string[] = []
  for (const file of await files()) undoIds.push(await discard(file))
  expect(undoIds).toHaveLength(10)
  expect(stateOf(task)).toMatchObject({ files: clean.files, index: clean.index })
  expect([await files(), existsSync(at('new'))]).toEqual([[], false])

  await box.crash()
  repo.git('gc', '--prune=now')
  for (const undoId of undoIds) await undo(undoId)
  expect(stateOf(task)).toEqual(changed)
  expect(task.git('show', ':staged.txt')).toBe('only in the index')
  expect(new Checkout(box, box.home).read('outside.txt')).toBe('outside\n')
  await expect(undo(undoIds[0]!)).rejects.toMatchObject(refusal('NOT_FOUND'))
})

test('a discard of what is uncommitted keeps the commits, and its undo brings a conflict back', async ({ box }) => {
  const repo = Checkout.init(box)
  const task = await repo.worktree('task')
  repo.commit({ 'README.md': 'theirs\n' })
  task.commit({ 'README.md': 'ours\n' })
  expect(() => task.git('merge', 'main')).toThrow()
  const conflicted = stateOf(task)
  const { discardAt, undo } = discardsIn(box, task, true)
  const undoId = await discardAt('README.md')
  expect([task.read('README.md'), stateOf(task).status]).toEqual(['ours\n', ''])
  await undo(undoId)
  expect(stateOf(task)).toEqual(conflicted)
})

test('neither a discard nor its undo takes work that the user has not seen', async ({ box }) => {
  const repo = Checkout.init(box)
  const { files, discard, discardAt, undo } = discardsIn(box, repo)
  const unchangedBy = async (call: () => Promise<unknown>, expected: object) => {
    const before = stateOf(repo)
    await expect(call()).rejects.toMatchObject(expected)
    expect(stateOf(repo)).toEqual(before)
  }
  repo.write({ 'README.md': 'seen\n' })
  const [seen] = await files()
  repo.write({ 'README.md': 'more\n' })
  await unchangedBy(() => discard(seen!), refusal('CONFLICT'))

  repo.write({ '.git/index.lock': '' })
  await unchangedBy(() => discardAt('README.md'), refusal('GIT_FAILED', 'Nothing was discarded.'))
  rmSync(join(repo.path, '.git/index.lock'))

  const undoId = await discardAt('README.md')
  repo.write({ 'README.md': 'later\n' })
  await unchangedBy(() => undo(undoId), refusal('WOULD_LOSE_WORK', undoId))
  repo.git('add', 'README.md')
  repo.git('restore', '--source=HEAD', 'README.md')
  await unchangedBy(() => undo(undoId), refusal('WOULD_LOSE_WORK'))
  expect(repo.read(`.git/callsign-discarded/${undoId}/files/README.md`)).toBe('more\n')

  rmSync(join(repo.path, 'README.md'))
  repo.write({ 'README.md/inside.txt': 'inside\n' })
  await unchangedBy(() => discardAt('README.md'), refusal('WOULD_LOSE_WORK', 'is now a folder'))
  rmSync(join(repo.path, 'src'), { recursive: true })
  symlinkSync(box.folder('elsewhere'), join(repo.path, 'src'))
  await unchangedBy(() => discardAt('src/app.js'), refusal('WOULD_LOSE_WORK', 'src is in the way'))
})

test('a discard whose filter fails changes nothing, and one that is killed has saved the file first', async ({
  box,
}) => {
  const repo = Checkout.init(box)
  repo.write({ '.git/info/attributes': 'README.md filter=odd\n', 'README.md': 'work\n' })
  const config = { clean: 'cat', smudge: 'false', required: 'true' }
  for (const [key, value] of Object.entries(config)) repo.git('config', `filter.odd.${key}`, value)
  repo.git('add', 'README.md')
  const before = stateOf(repo)
  const { discardAt } = discardsIn(box, repo)
  await expect(discardAt('README.md')).rejects.toMatchObject(refusal('GIT_FAILED', 'Nothing was discarded.'))
  expect(stateOf(repo)).toEqual(before)

  repo.git('config', 'filter.odd.smudge', `kill -9 ${(await box.call('status', {})).pid}; cat`)
  await expect(discardAt('README.md')).rejects.toThrow()
  const [id] = readdirSync(join(repo.path, '.git/callsign-discarded'))
  expect(repo.read(`.git/callsign-discarded/${id}/files/README.md`)).toBe('work\n')
})

test('a discard deletes what was saved more than 30 days before it', async ({ box }) => {
  const repo = Checkout.init(box)
  const [expired, kept] = [31, 29].map((days) => `${Date.now() - days * 86_400_000}-00000000`)
  for (const id of [expired, kept]) repo.write({ [`.git/callsign-discarded/${id}/files/a`]: 'a' })
  repo.write({ 'new.txt': 'new\n' })
  const undoId = await discardsIn(box, repo).discardAt('new.txt')
  expect(readdirSync(join(repo.path, '.git/callsign-discarded')).sort()).toEqual([kept, undoId])
})
