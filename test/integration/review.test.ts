import { readFileSync, renameSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import type { OutputOf } from '../../src-shared/contract/operations.ts'
import { Checkout } from '../support/repository.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

type Review = OutputOf<'review'>

const failureOf = (call: Promise<unknown>) =>
  call.then(
    () => undefined,
    ({ failure }) => failure,
  )

async function startTask(box: Sandbox, ...options: string[]) {
  const repo = Checkout.init(box)
  const task = await repo.worktree('task', ...options)
  const cwd = task.path
  const comment = (path: string, firstLine: number, quote: string, text: string, more = {}) => {
    const lastLine = firstLine + quote.split('\n').length - 1
    return box.call('saveComment', { cwd, path, side: 'new', firstLine, lastLine, quote, text, ...more })
  }
  return { repo, task, cwd, comment, review: () => box.call('review', { cwd }) }
}

/** A client that asks again after each answer, as a Changes pane does. */
async function follow(box: Sandbox, cwd: string) {
  const client = await box.connect()
  onTestFinished(() => client.close())
  const seen = { now: (await client.call('review', { cwd })) as Review }
  const ended = (async () => {
    for (;;) seen.now = await client.call('review', { cwd, after: seen.now.version })
  })()
  return { client, ended: failureOf(ended), shows: expect.poll.bind(expect, () => seen.now), seen }
}

test('a review follows an edit that leaves the counts as they were, a commit, its base, and its removal', async ({
  box,
}) => {
  const { repo, task, cwd, comment } = await startTask(box)
  task.write({ 'src/app.js': 'first\n' })
  const { shows, seen, ended } = await follow(box, cwd)
  const versionNow = () => seen.now.files.find(({ path }) => path === 'src/app.js')!.version
  // The counts show that the watch is in place.
  const { id } = await box.spawn('shell', '--cwd', cwd)
  const counts = () => expect.poll(async () => (await box.show(id)).worktree)
  await counts().toMatchObject({ sinceBase: { commits: 0, added: 1, removed: 1 } })

  const first = versionNow()
  await box.call('markViewed', { cwd, path: 'src/app.js', version: first })
  await shows().toMatchObject({ files: [{ viewed: true }] })
  task.write({ 'src/app.js': 'other\n' })
  await expect.poll(versionNow).not.toBe(first)
  expect(seen.now.files[0]!.viewed).toBeUndefined()

  await box.call('markViewed', { cwd, path: 'src/app.js', version: versionNow() })
  await comment('src/app.js', 1, 'other', 'Why?')
  await shows().toMatchObject({ comments: [{ text: 'Why?' }] })
  task.git('commit', '-am', 'Work')
  task.write({ 'docs/deep/new.md': 'a\nb\n' })
  await shows().toMatchObject({ commits: 1, files: [{ status: 'untracked' }, { viewed: true }] })
  await counts().toMatchObject({ changes: { added: 2, removed: 0 }, sinceBase: { commits: 1, added: 3, removed: 1 } })

  repo.git('merge', '--ff-only', 'task')
  await shows().toMatchObject({ commits: 0, files: [{ path: 'docs/deep/new.md' }] })
  await box.call('worktreeRemove', { cwd: repo.path, branch: 'task', force: true })
  expect(await ended).toMatchObject({ code: 'MISSING_FOLDER' })
})

test('a base that only a fetch moves is followed', async ({ box }) => {
  const repo = Checkout.init(box)
  repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD')
  const task = await repo.worktree('task', '--base', 'origin/main')
  const tip = task.commit({ 'a.txt': 'a\n' })
  const { shows } = await follow(box, task.path)
  task.write({ 'b.txt': 'b\n' })
  await shows().toMatchObject({ base: 'origin/main', commits: 1, files: [{}, {}] })
  repo.git('update-ref', 'refs/remotes/origin/main', tip)
  await shows().toMatchObject({ commits: 0, files: [{ path: 'b.txt' }] })
})

test('requests that a client has abandoned do not pile up, and keep nothing watched that it no longer shows', async ({
  box,
}) => {
  const { task, cwd, review } = await startTask(box)
  const { id } = await box.spawn('shell', '--cwd', cwd)
  const counted = () => expect.poll(async () => (await box.show(id)).worktree?.changes !== undefined)
  const { version } = await review()
  const client = await box.connect()
  const polls = Array.from({ length: 10 }, () => client.call('review', { cwd, after: version }))
  const versions: string[] = []
  for (const poll of polls) void poll.then((answer) => versions.push(answer.version))
  await expect.poll(() => versions).toEqual(Array(6).fill(version))
  await counted().toBe(true)

  await client.call('showChanges', { paths: [] })
  await counted().toBe(false)
  task.write({ 'unseen.txt': 'a\n' })
  await client.call('showChanges', { paths: [cwd] })
  expect((await Promise.all(polls)).filter(({ files }) => files.length === 1)).toHaveLength(4)
  client.close()
  await counted().toBe(false)
})

test('comments and viewed marks outlast a kill and a removal, and a new task in the same folder has none', async ({
  box,
}) => {
  const { repo, task, cwd, comment, review } = await startTask(box)
  task.write({ 'src/app.js': 'new\n' })
  await comment('src/app.js', 1, 'new', 'Kept')
  await box.call('deleteComment', { cwd, ...(await comment('src/app.js', 1, 'new', 'Deleted')) })
  await box.call('markViewed', { cwd, path: 'src/app.js', version: (await review()).files[0]!.version })
  await box.crash()
  await box.call('worktreeRemove', { cwd: repo.path, branch: 'task', force: true })
  await box.json(['worktree', 'restore', 'task'])
  utimesSync(join(cwd, 'src/app.js'), 1, 1)
  expect(await review()).toMatchObject({ files: [{ viewed: true }], comments: [{ text: 'Kept' }] })

  task.git('checkout', '.')
  await box.call('worktreeRemove', { cwd: repo.path, branch: 'task' })
  repo.git('branch', '-D', 'task')
  expect((await repo.worktree('task')).path).toBe(cwd)
  task.write({ 'src/app.js': 'new\n' })
  const anew = await review()
  expect([anew.comments, anew.files[0]!.viewed]).toEqual([[], undefined])
})

test('a comment follows its quote where that is certain, and is otherwise marked as outdated', async ({ box }) => {
  const { task, cwd, comment, review } = await startTask(box)
  task.commit({ 'a.js': 'one\r\ntwo\r\n}\r\ngoes\r\n' })
  await comment('a.js', 1, 'one\ntwo', 'Moves')
  await comment('a.js', 3, '}', 'Has rivals')
  await comment('a.js', 4, 'goes', 'Has gone')
  await comment('README.md', 2, 'two', 'Renamed')
  await comment('README.md', 3, 'three', 'Old side', { side: 'old' })
  task.write({ 'a.js': 'zero\r\none\r\ntwo\r\n}\r\n}\r\n', 'README.md': '0\none\ntwo\nthree\n' })
  renameSync(join(cwd, 'README.md'), join(cwd, 'MOVED.md'))
  expect(
    (await review()).comments.map(({ path, firstLine, lastLine, outdated }) => [path, firstLine, lastLine, outdated]),
  ).toEqual([
    ['a.js', 2, 3, undefined],
    ['a.js', 3, 3, true],
    ['a.js', 4, 4, true],
    ['MOVED.md', 3, 3, undefined],
    ['MOVED.md', 3, 3, undefined],
  ])
})

/** It reports as Codex does, keeps what is pasted into it, and begins its turn once `go` is there. */
function pasteTaker(box: Sandbox) {
  const script = box.write(
    'agent.cjs',
    String.raw`const fs = require('fs')
    const report = (state) => process.stdout.write('\x1b[?2004h\x1b]7501;state=' + state + ':app=codex\x07')
    let heard = ''
    process.stdin.setRawMode(true).setEncoding('utf8').on('data', (keys) => {
      if (!(heard += keys).endsWith('\x1b[201~\r')) return
      fs.writeFileSync('${box.root}/heard', heard)
      const waiting = setInterval(() => fs.existsSync('${box.root}/go') && (clearInterval(waiting), report('working')), 20)
    })
    report('idle')`,
  )
  box.script('codex', `[ -t 0 ] && exec node ${script}`)
  return () => readFileSync(join(box.root, 'heard'), { encoding: 'utf8', flag: 'a+' })
}

test('comments go to a sleeping agent as one safe prompt, and only those that it has taken are deleted', async ({
  box,
}) => {
  const { task, cwd, comment, review } = await startTask(box)
  const heard = pasteTaker(box)
  const code = '```\x1b[201~\n\tend'
  task.write({ 'src/app.js': `added later\n${code}\n` })
  const edited = await comment('src/app.js', 1, code, 'Too odd.\r\nSee @docs')
  await comment('README.md', 2, 'two', '/clear', { side: 'old' })
  await box.spawn('codex', '--cwd', cwd, '--name', 'Agent')
  await box.spawn('shell', '--cwd', cwd, '--name', 'Shell')
  await box.restart()
  const send = (target: string) => box.call('sendComments', { cwd, target })
  expect(await failureOf(send('Shell'))).toMatchObject({ code: 'UNSUPPORTED' })

  const sending = send('Agent')
  const prompt = [
    'I have reviewed the changes, and have 2 comments.',
    '1. README.md:2 (as it was before the changes)\n```\ntwo\n```\n/clear',
    '2. src/app.js:2-3\n````\n```\\x1b[201~\n\tend\n````\nToo odd.\nSee @docs',
    'Please address each of them.',
  ].join('\n\n')
  await expect.poll(heard).toBe(`\x1b[200~${prompt.replaceAll('\n', '\r')}\x1b[201~\r`)
  expect((await review()).comments).toHaveLength(2)
  expect(await failureOf(send('Agent'))).toMatchObject({ code: 'CONFLICT' })
  await comment('src/app.js', 1, code, 'Edited meanwhile', edited)
  await comment('README.md', 1, 'one', 'Written meanwhile')
  box.write('go', '')
  expect(await sending).toEqual({ sent: 2 })
  expect((await review()).comments.map(({ text }) => text)).toEqual(['Edited meanwhile', 'Written meanwhile'])
})

test('a checkout has one Changes pane, which runs nothing, is never busy, and comes back as other panes do', async ({
  box,
}) => {
  const { repo, cwd } = await startTask(box)
  const agent = await box.spawn('codex', '--cwd', join(cwd, 'src'), '--name', 'Agent')
  const [pane, again] = await Promise.all([1, 2].map(() => box.call('openChanges', { target: 'Agent' })))
  const { id } = pane!
  expect(pane).toMatchObject({ id: again!.id, shows: 'changes', kind: 'shell', cwd, tabId: agent.tabId })
  expect((await box.call('openChanges', { cwd: join(cwd, 'src') })).id).toBe(id)
  expect((await box.call('openChanges', { cwd: repo.path })).tabId).not.toBe(agent.tabId)
  expect(await failureOf(box.call('openChanges', { cwd: box.home }))).toMatchObject({ code: 'NOT_A_REPOSITORY' })

  const refused = {
    send: { text: 'a' },
    capture: {},
    wait: { state: ['idle'] },
    mode: { mode: 'chat' },
    interrupt: {},
    sendComments: { cwd },
  }
  for (const [op, input] of Object.entries(refused))
    expect(await failureOf(box.call(op as 'send', { target: id, ...input } as never)), op).toMatchObject({
      code: 'UNSUPPORTED',
    })
  expect((await box.call('busyPanes', {})).busy.map(({ paneId }) => paneId)).not.toContain(id)
  expect(await box.call('start', { target: id })).toMatchObject({ state: 'running' })

  await box.call('rename', { target: id, name: 'Review' })
  await box.call('close', { target: id })
  await box.call('reopen', {})
  await box.killCore()
  await box.startCore()
  expect(await box.show('Review')).toMatchObject({ id, shows: 'changes', state: 'running' })
  await box.restart()
  expect(await box.show('Review')).toMatchObject({ id, shows: 'changes', state: 'running' })
})
