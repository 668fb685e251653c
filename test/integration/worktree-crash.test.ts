import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { Checkout } from '../support/repository.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

/** Only these change anything, so the core is killed just before and just after each. */
const WRITING = ['worktree add', 'worktree remove', 'update-ref', 'checkout-index']

/** Runs the command, and says whether it came as far as that moment. */
async function killedAt(box: Sandbox, moment: number, command: string[]) {
  const [{ pid }, count] = [await box.json(['status']), box.write('count', '')]
  const git = box.script(
    'git',
    `case "$*" in ${WRITING.map((words) => `*' ${words} '*`).join('|')}) ;; *) exec /usr/bin/git "$@" ;; esac
     moment() { printf . >> ${count}; if [ $(wc -c < ${count}) -eq ${moment} ]; then kill -9 ${pid}; exit 1; fi; }
     moment; /usr/bin/git "$@"; code=$?; moment; exit $code`,
  )
  const { code, stderr } = await box.run(command)
  rmSync(git)
  const wasKilled = readFileSync(count, 'utf8').length >= moment
  expect(code === 0, stderr).toBe(!wasKilled)
  if (wasKilled) await box.serve()
  return wasKilled
}

test.for(['remove', 'restore'])('no work is lost, whenever the core is killed in a %s', async (verb, { box }) => {
  const repo = Checkout.init(box)
  const workIn = (tree: Checkout) => [tree.contents(), tree.git('diff', '--cached'), tree.git('rev-parse', 'HEAD')]
  let moment = 1
  for (let wasKilled = true; wasKilled; moment++) {
    const branch = `task-${moment}`
    const tree = await repo.worktree(branch)
    tree.write({ 'README.md': 'staged' })
    tree.git('add', '.')
    tree.write({ 'README.md': 'edited', draft: 'untracked', '.env': 'ignored' })
    const before = workIn(tree)
    const remove = ['worktree', 'remove', branch, '--force']
    if (verb === 'restore') await box.json(remove)

    wasKilled = await killedAt(box, moment, verb === 'remove' ? remove : ['worktree', 'restore', branch])
    const isInPlace = existsSync(join(tree.path, 'draft'))
    const { path } = isInPlace ? tree : await box.json(['worktree', 'restore', branch])
    expect(workIn(new Checkout(box, path)), `at moment ${moment}`).toEqual(before)
  }
  expect(moment).toBeGreaterThan(4)
})
