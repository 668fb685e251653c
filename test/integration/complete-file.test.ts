import { expect } from 'vitest'
import { Checkout } from '../support/repository.ts'
import { test } from './fixtures.ts'

test("in a repository, a pane's files are those that git does not ignore, best match first", async ({ box }) => {
  const repo = Checkout.init(box)
  repo.commit({ 'src/lib/old-logging-init.ts': '', 'src/login.ts': '', 'docs/login.md': '' })
  repo.write({ 'src/new login é.ts': '', 'src/build/login.js': '' })
  const { id: target } = await box.spawn('shell', '--cwd', 'src')
  const { paths } = await box.call('completeFile', { target, query: 'login' })
  expect(paths.slice(0, 2)).toEqual(['login.ts', 'new login é.ts'])
  expect(paths.join()).not.toMatch(/build|docs/)
})

test('outside a repository the folder is walked, and the answer is bounded', async ({ box }) => {
  const folder = box.folder('plain')
  for (let index = 0; index < 2100; index++) box.write(`plain/many/note-${index}.txt`, '')
  for (const path of ['very/deep/login.ts', 'node_modules/login.js', '.cache/login']) box.write(`plain/${path}`, '')
  const { id: target } = await box.spawn('shell', '--cwd', folder)
  const complete = async (query: string) => (await box.call('completeFile', { target, query })).paths
  expect(await complete('lgnts')).toEqual(['very/deep/login.ts'])
  expect(await complete('note')).toHaveLength(30)
  expect(await complete('')).toHaveLength(30)
})
