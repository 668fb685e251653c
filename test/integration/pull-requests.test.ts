import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { checkRun, GitHub } from '../support/github.ts'
import { agentIn, setState } from '../support/reporting-agent.ts'
import { Checkout } from '../support/repository.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

async function setUp(box: Sandbox, owner?: string) {
  const repo = Checkout.init(box)
  const hub = new GitHub(repo, owner)
  return { repo, hub, tree: await repo.worktree('feat') }
}
const open = (box: Sandbox, more = {}) => box.call('worktreePullRequest', { cwd: box.project, branch: 'feat', ...more })
const refusal = (box: Sandbox, more = {}) => open(box, more).catch((error) => error.failure)
const options = (box: Sandbox) => box.call('pullRequestOptions', { cwd: box.project, branch: 'feat' })

test('it commits, pushes and opens one with the text as given, and later updates that one', async ({ box }) => {
  const { repo, hub, tree } = await setUp(box)
  repo.hook('pre-push', String.raw`printf '\033[32mtests passed\033[0m\n'`)
  tree.write({ 'new file': 'work' })
  const text = { title: '--web $(id)', body: '-x\n`é` "quoted"' }
  const flags = [`--title=${text.title}`, `--body=${text.body}`, '--message', 'Add it', '--draft']
  const { stdout } = await box.run(['worktree', 'pr', 'feat', ...flags])
  expect(stdout).toMatch(/^tests passed\n[^]*Opened #1 \(draft\): https:\S+\/acme\/shop\/pull\/1\n$/m)
  expect(hub.pulls).toMatchObject([{ ...text, baseRefName: 'main', headRefName: 'feat', isDraft: true }])
  expect(hub.origin.git('log', '-1', '--format=%s', 'feat')).toBe('Add it')
  expect(tree.git('status', '-sb')).toBe('## feat...origin/feat')

  const head = tree.commit({ more: 'work' })
  hub.set(1, { body: 'Edited on the website' })
  expect(await open(box, { title: 'Better' })).toMatchObject({ created: false, pullRequest: { number: 1, head } })
  expect(hub.pulls).toMatchObject([{ title: 'Better', body: 'Edited on the website' }])
})

test('without a login, a remote or any work, it says which, and commits and pushes nothing', async ({ box }) => {
  const { repo, hub, tree } = await setUp(box)
  expect((await refusal(box)).message).toBe('feat has nothing that main lacks.')
  tree.write({ draft: 'work' })
  box.write('hub/signed-out', '')
  expect(await refusal(box)).toMatchObject({ code: 'GH_FAILED', message: expect.stringContaining('gh auth login') })
  repo.git('remote', 'remove', 'origin')
  expect((await refusal(box)).message).toContain('no remote to push to')
  expect([tree.git('status', '--short'), hub.origin.branches()]).toEqual(['?? draft', ['main']])
})

test.skipIf(existsSync('/usr/bin/gh'))('without gh, it says where to get it', async ({ box }) => {
  await setUp(box)
  rmSync(join(box.bin, 'gh'))
  expect(await refusal(box)).toMatchObject({
    code: 'MISSING_PROGRAM',
    message: expect.stringContaining('cli.github.com'),
  })
})

test('a hook or a remote that refuses the push is quoted, and the push is never forced', async ({ box }) => {
  const { repo, hub, tree } = await setUp(box)
  tree.write({ draft: 'work' })
  repo.hook('pre-push', 'echo "2 tests failed"; exit 1')
  expect(await refusal(box)).toMatchObject({
    message: expect.stringMatching(/^The changes are committed. The repository's pre-push hook stopped/),
    output: expect.stringContaining('2 tests failed'),
  })
  repo.hook('pre-push', 'true')
  hub.origin.write({ 'hooks/pre-receive': '#!/bin/sh\necho "found a secret"; exit 1' }, 0o755)
  expect((await refusal(box)).message).toMatch(/^origin refused feat.\nremote: found a secret/)
  rmSync(join(hub.origin.path, 'hooks/pre-receive'))

  expect((await refusal(box, { base: 'nowhere' })).message).toMatch(/^feat is pushed to origin. gh pr create failed/)
  const theirs = hub.origin.git('rev-parse', 'feat')
  tree.git('commit', '--amend', '-m', 'Rewritten')
  expect((await refusal(box)).message).toContain('never forces a push')
  expect([hub.origin.git('rev-parse', 'feat'), hub.pulls]).toEqual([theirs, []])
})

test("a fork's branch goes to the fork, and a stranger's of the same name is not taken for it", async ({ box }) => {
  const { repo, hub, tree } = await setUp(box, 'me')
  const parent = hub.addRemote('upstream', 'acme')
  tree.git('branch', '--set-upstream-to=upstream/main')
  hub.set(1, { headRefName: 'feat', owner: 'stranger', headRefOid: repo.git('rev-parse', 'HEAD') })
  tree.commit({ work: 'work' }, 'Add work\n\nBecause.')
  expect(await open(box)).toMatchObject({ created: true, remote: 'origin', pullRequest: { number: 2 } })
  expect(hub.pulls[1]).toMatchObject({ owner: 'me', title: 'Add work', body: 'Because.' })
  expect([parent.branches(), tree.git('rev-parse', '--abbrev-ref', '@{u}')]).toEqual([['main'], 'upstream/main'])
})

test("it suggests the repository's template, warns of the base's own commits, and passes over an old namesake", async ({
  box,
}) => {
  const repo = Checkout.init(box)
  const hub = new GitHub(repo)
  const old = repo.commit({ '.github/PULL_REQUEST_TEMPLATE.md': '\uFEFF## Why\r\n\r\n## How' })
  hub.set(1, { headRefName: 'feat', state: 'MERGED', headRefOid: old })
  ;(await repo.worktree('feat')).commit({ work: 'work' }, 'Add work')
  const suggested = { title: 'Add work', body: '## Why\n\n## How' }
  expect(await options(box)).toEqual({ remote: 'origin', base: 'main', ...suggested, unpushedInBase: 1 })
})

test('one that an agent opens shows after its turn, and a merge on the website lets the task be cleared', async ({
  box,
}) => {
  const { hub, tree, repo } = await setUp(box)
  await agentIn(box, 'Agent', 'working', '--cwd', tree.path)
  const head = tree.commit({ work: 'work' })
  expect(await refusal(box)).toMatchObject({ code: 'WOULD_LOSE_WORK' })
  const window = await box.connect()
  await window.call('showChanges', { paths: [tree.path] })
  const shown = async () => (await box.show('Agent')).worktree?.pullRequest
  const turn = async () => {
    await setState(box, 'Agent', 'working')
    await setState(box, 'Agent', 'idle')
  }

  tree.git('push', 'origin', 'feat')
  const again = [checkRun('lint', 'FAILURE'), checkRun('lint', 'SUCCESS', '2026-01-02T00:00:00Z')]
  const status = { __typename: 'StatusContext', context: 'deploy', state: 'ERROR' }
  hub.set(1, { headRefName: 'feat', statusCheckRollup: [...again.toReversed(), checkRun('test'), status] })
  await turn()
  await expect.poll(shown).toMatchObject({ state: 'open', checks: { passed: 1, pending: 1, failed: ['deploy'] } })

  const offline = box.write('hub/offline', '')
  await turn()
  await expect.poll(shown).toMatchObject({ number: 1, unknown: expect.stringContaining('error connecting') })
  rmSync(offline)
  hub.set(1, { state: 'MERGED', headRefOid: head })
  await turn()
  await expect.poll(shown).toEqual({ number: 1, url: expect.any(String), state: 'merged', head })
  const tasks = async () => (await window.call('taskList', { cwd: repo.path })).tasks
  await expect.poll(tasks).toMatchObject([{ main: true }, { merged: true }])
  const cleared = await box.call('worktreeFinish', { cwd: repo.path, branch: 'feat', ifMerged: true, force: true })
  expect(cleared).toMatchObject({ removed: true, wasMerged: true })
  window.close()
})
