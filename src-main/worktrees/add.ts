import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { CallsignError, messageOf, toFailure } from '../../src-shared/errors.ts'
import type { Environment } from '../terminals/environment.ts'
import type { Records } from '../workspace/records.ts'
import type { Start } from './branches.ts'
import { git, LIMIT_MS } from './git.ts'
import { copyIncluded } from './included.ts'
import { statIfThere } from './paths.ts'
import { CONTAINER_SUFFIX } from './placement.ts'
import { reconcile } from './reconcile.ts'
import type { Repository } from './repository.ts'
import type { Creation } from './table.ts'
import { undoCreation } from './undo.ts'

export interface Addition {
  path: string
  branch: string
  /** Absent when the branch exists. */
  start?: Start
  /** The checkout that ignored files are copied from. */
  source?: string
  /** A worktree whose folder cannot be found has the branch too. */
  isContested: boolean
  callerEnv?: Environment
  signal: AbortSignal
}

/** Makes a worktree, or else nothing. Call it in the repository's turn. */
export async function addWorktree(records: Records, repository: Repository, addition: Addition): Promise<void> {
  const { store, worktrees } = records
  const { path, branch, start, source, callerEnv, signal } = addition
  const parent = dirname(path)
  const newParent = (await statIfThere(parent)) ? undefined : parent
  const creation: Creation = { ...repository, path, branch, newBranchAt: start?.commit, newParent }
  store.transact(() => worktrees.begin(creation))
  try {
    await mkdir(parent, { recursive: true })
    const how = start
      ? [start.upstream ? '--track' : '--no-track', '-b', branch, '--', path, start.upstream ?? start.commit]
      : [...(addition.isContested ? ['--force'] : []), '--', path, branch]
    await git(repository.gitDir, ['worktree', 'add', '--quiet', ...how], { limitMs: LIMIT_MS.work, callerEnv, signal })
    const copied = source === undefined ? undefined : await copyIncluded(source, path)
    // In case the folder above is in a repository of its own, as a home folder of dotfiles is.
    if (newParent?.endsWith(CONTAINER_SUFFIX)) await writeFile(join(parent, '.gitignore'), '*\n')
    store.transact(() => {
      worktrees.end(creation)
      worktrees.save({ ...repository, path, role: 'linked', branch, detached: false, state: 'present', copied })
    })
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
  await reconcile(records, repository).catch(() => undefined)
}
