import { join, normalize } from 'node:path'
import { CallsignError } from '../../../src-shared/errors.ts'
import { gitAsUser } from '../as-user.ts'
import { commitOf, git } from '../git.ts'
import type { GitScope } from '../origin.ts'
import type { Committing } from '../pending.ts'
import type { WorktreeRecord } from '../record.ts'
import type { Origin } from '../repository.ts'
import { conflictsIn, SUBMODULE_MODE } from '../status.ts'
import { withList } from '../with-list.ts'
import { differencesOf } from './differences.ts'
import { treeOf, treesOf } from './snapshot.ts'
import { settleCommit } from './unstage.ts'

export interface Uncommitted {
  head?: string
  staged: string
  all: string
  /** The other side of a merge that has been resolved, and that a commit would conclude. */
  merging?: string
}

/** Of the new files, those that nobody means to commit. What the user has staged is meant, as a new submodule is. */
async function refuseUnmeant(
  { path: checkout, copied = {} }: WorktreeRecord,
  staged: string,
  all: string,
): Promise<void> {
  const added = (await differencesOf(checkout, staged, all)).filter(({ isAdded }) => isAdded)
  const refuse = (opening: string, files: string[], remedy: string): void => {
    if (files.length > 0) throw new CallsignError('GIT_FAILED', withList(opening, files, remedy))
  }
  refuse(
    'A commit would have none of the files in these folders, since each is a repository of its own:',
    added.flatMap(({ path, mode }) => (mode === SUBMODULE_MODE ? `${path}/` : [])),
    'Ignore it, delete its .git, or make it a submodule.',
  )
  // They often hold secrets.
  refuse(
    'These were copied here as ignored files, but this branch does not ignore them:',
    added.flatMap(({ path }) => (Object.hasOwn(copied, normalize(path)) ? path : [])),
    'Add them to .gitignore, or `git add` them if they are to be committed.',
  )
}

/** Undefined when there is nothing to commit. */
export async function uncommittedIn(record: WorktreeRecord): Promise<Uncommitted | undefined> {
  const checkout = record.path
  const files = await conflictsIn(checkout)
  // To stage them would be to call them resolved, markers and all.
  if (files.length > 0) {
    const message = [`${checkout} has conflicts that are not resolved yet:`, ...files].join('\n  ')
    throw new CallsignError('MERGE_CONFLICT', message, { files })
  }
  const [head, merging] = [await commitOf(checkout, 'HEAD'), await commitOf(checkout, 'MERGE_HEAD')]
  const trees = await treesOf(checkout)
  await refuseUnmeant(record, trees.staged, trees.all)
  const isSame = head !== undefined && merging === undefined && trees.all === (await treeOf(checkout, head))
  return isSame ? undefined : { head, merging, ...trees }
}

/**
 * Commits all that has changed in a checkout, new files included, or gives undefined if nothing has. Call it outside the
 * repository's turn, since hooks can take minutes.
 */
export function commitAll(
  { records, checkouts }: Pick<GitScope, 'records' | 'checkouts'>,
  origin: Origin,
  record: WorktreeRecord,
  message: string,
): Promise<{ commit: string; output?: string } | undefined> {
  const { store, worktrees } = records
  const { gitDir, project } = origin
  const [checkout, path] = [record.path, join(record.path, '.git')]
  return checkouts.repositories.outOfTurn(path, `A commit in ${checkout} is under way.`, async () => {
    const uncommitted = await uncommittedIn(record)
    if (!uncommitted) return undefined
    const { head, staged, all } = uncommitted
    const committing: Committing = { kind: 'commit', gitDir, project, path, checkout, head, staged, all }
    store.transact(() => worktrees.begin(committing))
    try {
      await gitAsUser(origin, checkout, ['add', '--all'])
      const ifItFails = 'Git did not make the commit.'
      const output = await gitAsUser(origin, checkout, ['commit', '--quiet', '--file=-'], { input: message, ifItFails })
      return { commit: await git(checkout, ['rev-parse', 'HEAD']), output: output || undefined }
    } finally {
      await settleCommit(records, committing).catch(() => undefined)
    }
  })
}
