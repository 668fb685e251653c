import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { Checkout } from '../support/repository.ts'
import { test } from './fixtures.ts'

test('hooks are found by a relative core.hooksPath, and one that fails is named and undoes nothing', async ({
  box,
}) => {
  const repo = Checkout.init(box)
  // As husky has them: ignored, and so only in the checkout where they were installed.
  repo.write({ '.husky/_/.gitignore': '*', '.worktreeinclude': '.env', '.env': 'KEY=1' })
  repo.write(
    { '.husky/_/post-checkout': '#!/bin/sh\ntouch "$HOME/hooked-${PWD##*/}"; echo no nvm >&2; exit 3\n' },
    0o755,
  )
  repo.git('config', 'core.hooksPath', '.husky/_')

  const { stdout, code } = await box.run(['spawn', 'shell', '--worktree', 'feat', '--cwd', 'src'])
  expect([code, stdout]).toEqual([0, expect.stringContaining('post-checkout hook exited with code 3: no nvm')])
  const tree = new Checkout(box, join(box.home, 'shop.worktrees/feat'))
  expect([existsSync(join(box.home, 'hooked-feat')), tree.read('.env'), tree.git('status', '--porcelain')]).toEqual([
    true,
    'KEY=1',
    '',
  ])
})

const hasGitCrypt = spawnSync('git-crypt', ['--version'], { env: { PATH: '/usr/bin:/bin' } }).status === 0

test.skipIf(!hasGitCrypt)(
  'an unlocked git-crypt repository stays unlocked in its worktrees (needs git-crypt)',
  async ({ box }) => {
    const repo = Checkout.init(box)
    repo.git('crypt', 'init')
    repo.git('crypt', 'init', '--key-name', 'ops')
    repo.commit({ '.gitattributes': 'secret filter=git-crypt\nops filter=git-crypt-ops\n', secret: 'one', ops: 'two' })
    const tree = await repo.worktree('feat')
    expect(tree.contents()).toEqual(repo.contents())
    tree.commit({ secret: 'three' })
    expect(tree.git('cat-file', 'blob', 'HEAD:secret')).toMatch(/^\0GITCRYPT/)

    tree.write({ draft: 'work' })
    const before = tree.contents()
    expect((await box.json(['worktree', 'remove', 'feat', '--force'])).losses).toEqual([
      { kind: 'untracked', what: 'draft' },
    ])
    await box.json(['worktree', 'restore', 'feat'])
    expect([tree.contents(), tree.git('status', '--porcelain')]).toEqual([before, '?? draft'])

    rmSync(join(repo.path, '.git/git-crypt'), { recursive: true })
    expect((await box.refusal(['spawn', 'shell', '--worktree', 'keyless'])).message).toMatch(
      /`git-crypt unlock`.*Nothing was left/,
    )
  },
)

test('a name that means something else already is refused, and a bad one is told the rule that it breaks', async ({
  box,
}) => {
  const origin = Checkout.init(box, box.folder('origin'))
  origin.git('tag', 'v1.0')
  origin.git('clone', '.', box.project)
  const [repo, client] = [new Checkout(box, box.project), await box.connect()]
  const reasons = {
    'origin/main': 'a remote branch, which a new branch would hide. Give "main"',
    'v1.0': 'a tag',
    origin: 'a remote,',
    'heads/main': 'a ref',
    'refs/heads/main': 'a ref',
    FETCH_HEAD: 'a commit',
    [repo.git('rev-parse', 'HEAD')]: 'a commit',
    [repo.git('rev-parse', '--short', 'HEAD')]: 'a commit',
    HEAD: 'whatever is checked out',
    'fix.': 'cannot end with "."',
    'a/.b': 'No part of it can begin with "."',
    'a.lock/b': '".lock"',
    'a//b': 'cannot hold "//"',
  }
  for (const [worktree, reason] of Object.entries(reasons)) {
    await expect(client.call('spawn', { kind: 'shell', cwd: repo.path, worktree })).rejects.toMatchObject({
      failure: { code: 'INVALID_BRANCH', message: expect.stringContaining(reason) },
    })
  }
  expect(repo.branches()).toEqual(['main'])
  expect((await repo.worktree('v1', '--base', 'v1.0')).git('branch', '--show-current')).toBe('v1')
})

test("Claude Code's lock holds only for as long as the process that it names", async ({ box }) => {
  const repo = Checkout.init(box)
  const lockedBy = (name: string, holder: string) => {
    const path = join(repo.path, '.claude/worktrees', name)
    repo.git('worktree', 'add', '-b', name, path)
    repo.git('worktree', 'lock', '--reason', `claude session ${name} (pid ${holder})`, path)
    return path
  }
  const dead = String(spawnSync('true').pid)
  lockedBy('live', String(process.pid))
  lockedBy('dead', dead)
  rmSync(lockedBy('deleted', dead), { recursive: true })
  if (process.platform === 'linux') lockedBy('reused', `${process.pid} start 1`)

  expect((await box.refusal(['worktree', 'remove', 'live', '--force'])).message).toContain(`process ${process.pid}`)
  for (const name of repo.branches().filter((branch) => !['live', 'main'].includes(branch)))
    await box.json(['worktree', 'remove', name])
  expect(repo.git('worktree', 'list').match(/\[\w+\]/g)).toEqual(['[main]', '[live]'])
})

test("every git gets the user's GIT_CONFIG_COUNT entries, and one that is too old is named", async ({ box }) => {
  const repo = Checkout.init(box)
  await box.stop()
  await box.startCore({ GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'safe.directory', GIT_CONFIG_VALUE_0: '*' })
  box.script('git', 'case "$*" in *--version) echo git version 2.30.9 ;; *) exec /usr/bin/git "$@" ;; esac')
  const tooOld = 'Worktrees need git 2.31 or later, and this is 2.30.9. Update git.'
  expect((await box.refusal(['spawn', 'shell', '--worktree', 'feat'])).message).toBe(tooOld)
  expect(JSON.parse((await box.run(['doctor', '--json'])).stdout).git.problem).toBe(tooOld)

  const log = join(box.root, 'log')
  box.script('git', `echo "$GIT_CONFIG_COUNT $GIT_CONFIG_KEY_0" >> ${log}; exec /usr/bin/git "$@"`)
  ;(await repo.worktree('feat')).write({ draft: 'work' })
  await box.json(['worktree', 'remove', 'feat', '--force'])
  expect(new Set(readFileSync(log, 'utf8').trimEnd().split('\n'))).toEqual(new Set(['1 safe.directory']))
})
