import { readFile, rm, writeFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { CallsignError } from '../../../src-shared/errors.ts'
import { gitAsUser } from '../as-user.ts'
import { contains, git, gitIfAny } from '../git.ts'
import type { Origin } from '../repository.ts'
import { requireGitToMerge } from './merged.ts'

interface Joining {
  /** The worktree. Hooks run there, away from the user's own files in the base's checkout. */
  folder: string
  before: string
  tip: string
  tree: string
  squash: boolean
  message: string
  /** The pre-commit hook has only just seen these files. */
  isChecked: boolean
}

const setting = (folder: string, key: string): Promise<string | undefined> =>
  gitIfAny(folder, ['config', '--type=bool-or-str', key])

async function runHooks(origin: Origin, joining: Joining): Promise<{ message: string; outputs: string[] }> {
  const { folder, squash, isChecked } = joining
  const run = (hook: string, ...args: string[]): Promise<string> =>
    gitAsUser(origin, folder, ['hook', 'run', '--ignore-missing', hook, '--', ...args], {
      ifItFails: `The repository's ${hook} hook refused, so nothing was merged.`,
    })
  const outputs = squash && isChecked ? [] : [await run(squash ? 'pre-commit' : 'pre-merge-commit')]
  const file = resolve(folder, await git(folder, ['rev-parse', '--git-path', 'CALLSIGN_MSG']))
  await writeFile(file, `${joining.message.trim()}\n`)
  try {
    outputs.push(await run('prepare-commit-msg', file, 'message'), await run('commit-msg', file))
    return { message: await readFile(file, 'utf8'), outputs }
  } finally {
    await rm(file, { force: true })
  }
}

/** The commit that the base is to move to, made as `git merge` would make it. No branch moves and no file changes. */
export async function joinedCommit(origin: Origin, joining: Joining): Promise<{ commit: string; outputs: string[] }> {
  const { folder, before, tip, tree, squash } = joining
  if (!squash) {
    const fastForward = await setting(folder, 'merge.ff')
    if (fastForward !== 'false' && (await contains(folder, tip, before))) return { commit: tip, outputs: [] }
    if (fastForward === 'only') {
      const message = 'The base has moved on, and your git config has merge.ff=only. Rebase the branch, or squash it.'
      throw new CallsignError('GIT_FAILED', message)
    }
  }
  await requireGitToMerge(folder)
  const { message, outputs } = await runHooks(origin, joining)
  const signing = (await setting(folder, 'commit.gpgSign')) === 'true' ? ['-S'] : []
  const args = ['commit-tree', ...signing, '-p', before, ...(squash ? [] : ['-p', tip]), tree]
  const ifItFails = 'Git could not make the commit, so nothing was merged.'
  const printed = (await gitAsUser(origin, folder, args, { input: message, ifItFails })).split('\n')
  return { commit: printed.at(-1) ?? '', outputs: [...outputs, ...printed.slice(0, -1)] }
}
