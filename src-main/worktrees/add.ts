import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { CallsignError, messageOf, toFailure } from '../../src-shared/errors.ts'
import { statIfThere } from '../system/paths.ts'
import type { Start } from './branches.ts'
import { shareKeys, withSharedKeys } from './git-crypt.ts'
import { gitFailure, lastWordsOf, LIMIT_MS, runGit } from './git.ts'
import type { Creation } from './pending.ts'
import { CONTAINER_SUFFIX } from './placement.ts'
import { reconcile } from './reconcile.ts'
import { adminFolderOf, type Origin } from './repository.ts'
import type { WorktreeRecords } from './table.ts'
import { keepCreation, undoCreation } from './undo.ts'

export interface Addition {
  path: string
  branch: string
  /** Absent when the branch exists. */
  start?: Start
  /** See `Task`. */
  base?: string
  /** The checkout that it is made from. */
  source?: string
  /** The user's own set-up command. */
  setup?: string
  /** It is being made again, and so has the source and the set-up that it had. */
  isAgain: boolean
  /** A worktree whose folder cannot be found has the branch too. */
  isContested: boolean
}

/** Git is run in a checkout, since that is where it looks for the hooks of a relative `core.hooksPath`. */
async function checkOut({ gitDir, callerEnv, signal }: Origin, addition: Addition): Promise<string | undefined> {
  const { path, branch, start, source = gitDir } = addition
  const how = start
    ? [start.upstream ? '--track' : '--no-track', '-b', branch, '--', path, start.upstream ?? start.commit]
    : [...(addition.isContested ? ['--force'] : []), '--', path, branch]
  const args = ['worktree', 'add', '--quiet', ...how]
  const options = { ...(await withSharedKeys(gitDir)), limitMs: LIMIT_MS.work, callerEnv, signal }
  const result = await runGit(source, args, options)

  // Git takes back a checkout that fails. It unlocks a whole one, and after that runs nothing but the hook.
  const admin = await adminFolderOf(gitDir, path)
  const isWhole = admin && (await statIfThere(join(admin, 'index'))) && !(await statIfThere(join(admin, 'locked')))
  if (result.code !== 0 && !isWhole) throw gitFailure(args, result)
  if (admin) await shareKeys(gitDir, admin)
  if (result.code === 0) return undefined
  const words = lastWordsOf(result)
  return `The worktree was made, but the repository's post-checkout hook exited with code ${result.code}${words ? `: ${words}` : '.'}`
}

/** Makes a worktree, or else nothing. Returns a warning, if there is one. Call it in the repository's turn. */
export async function addWorktree(
  records: WorktreeRecords,
  origin: Origin,
  addition: Addition,
): Promise<string | undefined> {
  const { store, worktrees } = records
  const { gitDir, project } = origin
  const { path, branch, start, isAgain } = addition
  const parent = dirname(path)
  const newParent = (await statIfThere(parent)) ? undefined : parent
  const former = worktrees.at(path)
  const creation: Creation = {
    gitDir,
    project,
    path,
    branch,
    source: (isAgain ? former?.source : undefined) ?? addition.source,
    setup: isAgain ? former?.setup : addition.setup,
    dropped: former?.dropped,
    // A branch that is made anew is a new task, though it may have the folder of an old one.
    task: start
      ? { base: addition.base, beganAt: start.commit, createdAt: Date.now(), port: former?.task?.port }
      : { ...former?.task, ...(addition.base && { base: addition.base }) },
    newBranchAt: start?.commit,
    newParent,
  }
  store.transact(() => worktrees.begin(creation))
  let warning: string | undefined
  try {
    await mkdir(parent, { recursive: true })
    warning = await checkOut(origin, addition)
    // In case the folder above is in a repository of its own, as a home folder of dotfiles is.
    if (newParent?.endsWith(CONTAINER_SUFFIX)) await writeFile(join(parent, '.gitignore'), '*\n')
    await keepCreation(records, creation)
  } catch (error) {
    const outcome = await undoCreation(records, creation).then(
      (isUndone) =>
        isUndone ? 'Nothing was left behind.' : `${path} was left, since it holds new files or another worktree.`,
      (cause: unknown) => `It will be undone when git answers again: ${messageOf(cause)}`,
    )
    const { code, message } = toFailure(error)
    throw new CallsignError(
      code === 'INTERNAL' ? 'GIT_FAILED' : code,
      `The worktree could not be made. ${message} ${outcome}`,
    )
  }
  await reconcile(records, { gitDir, project }).catch(() => undefined)
  return warning
}
