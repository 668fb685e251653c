import { readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { CallsignError } from '../../src-shared/errors.ts'
import { isFolder } from '../system/files.ts'
import { addWorktree } from './add.ts'
import { nameOfBase } from './base.ts'
import { refuseTakenName, requireBranchName } from './branch-names.ts'
import { branchesOf, refuseClash, refuseOtherBase, startOf } from './branches.ts'
import { runGit } from './git.ts'
import { isHalfMade } from './pending.ts'
import { containerOf, isVacant, newPathIn } from './placement.ts'
import type { Observed } from './reconcile.ts'
import { retire } from './remove.ts'
import { adminFolderOf, type Origin, type Repository } from './repository.ts'
import type { WorktreeRecords } from './table.ts'

/** Git locks a worktree with this reason while it makes it, so one that is still so has been abandoned. */
const HALF_MADE = 'initializing'

/** Whether the repository has moved, and the folder that held this worktree's folder went with it. */
function isLeftBehind({ worktrees }: WorktreeRecords, { gitDir }: Repository, path: string): boolean {
  return (worktrees.at(path)?.gitDir ?? gitDir) !== gitDir && !isFolder(dirname(dirname(path)))
}

/** The path that its conversations know, if that is free, and else a new one. A stale registration there is cleared. */
export async function pathFor(
  records: WorktreeRecords,
  origin: Origin,
  observed: Observed[],
  branch: string,
  formerPath: string | undefined,
): Promise<string> {
  const isStale = ({ presence, locked }: Observed): boolean =>
    presence === 'gone' || (presence === 'unknown' && locked === HALF_MADE)
  const isInTheWay = (found: Observed): boolean => found.path === formerPath || found.branch === branch
  const stale = observed.filter((found) => isStale(found) && isInTheWay(found))
  for (const found of stale) await retire(records, origin, found, { force: true })

  const isRegistered = (path: string): boolean =>
    observed.some((found) => found.path === path && !stale.includes(found))
  const mayReturn = formerPath !== undefined && !isRegistered(formerPath) && !isLeftBehind(records, origin, formerPath)
  if (mayReturn && (await isVacant(formerPath))) return formerPath
  // A path that another branch has had still belongs to that one's conversations.
  const isTaken = (path: string): boolean => isRegistered(path) || records.worktrees.at(path) !== undefined
  return newPathIn(await containerOf(origin, origin.chosenFolder), branch, isTaken)
}

/** During a rebase git lists the branch's worktree as detached. */
export async function rebasing(gitDir: string, observed: Observed[], branch: string): Promise<Observed | undefined> {
  for (const found of observed.filter((other) => other.branch === undefined && other.presence === 'present')) {
    const admin = found.isMain ? gitDir : ((await adminFolderOf(gitDir, found.path)) ?? gitDir)
    for (const folder of ['rebase-merge', 'rebase-apply']) {
      const name = await readFile(join(admin, folder, 'head-name'), 'utf8').catch(() => '')
      if (name.trim() === `refs/heads/${branch}`) return found
    }
  }
  return undefined
}

/** After its repository has moved, git still lists a worktree, but no longer works in it. */
async function warningOfLostLink({ project }: Repository, path: string): Promise<string | undefined> {
  const { stderr } = await runGit(path, ['rev-parse', '--git-dir'])
  if (!/not a git repository/.test(stderr)) return undefined
  return `Git in ${path} looks for its repository in an old place. Run \`git worktree repair\` in ${project}.`
}

/** Finds the branch's worktree, or makes it, and the branch too if need be. Call it in the repository's turn. */
export async function openWorktree(
  records: WorktreeRecords,
  origin: Origin,
  observed: Observed[],
  wanted: { branch: string; base?: string; formerPath?: string; setup?: string },
): Promise<{ path: string; warning?: string }> {
  const { gitDir, checkout } = origin
  const { branch, base, setup } = wanted
  const here = checkout ?? gitDir
  await requireBranchName(here, branch)
  const branches = await branchesOf(gitDir)
  const exists = branches.includes(branch)
  if (exists && base !== undefined) await refuseOtherBase(here, branch, base)
  const holders = observed.filter((found) => found.branch === branch)
  const open = holders.find(({ presence }) => presence === 'present') ?? (await rebasing(gitDir, observed, branch))
  if (open?.locked === HALF_MADE) {
    const message = `Git is still making ${open.path}, or was cut off. If it was, run \`git worktree unlock\` on it.`
    throw new CallsignError('GIT_FAILED', message)
  }
  if (records.worktrees.pending().some((change) => isHalfMade(change) && change.path === open?.path)) {
    throw new CallsignError(
      'GIT_FAILED',
      `${open?.path} is half made, and could not be cleared. See \`git status\` there.`,
    )
  }
  if (open) return { path: open.path, warning: await warningOfLostLink(origin, open.path) }

  if (!exists) {
    await refuseTakenName(gitDir, branch)
    await refuseClash(gitDir, branch, branches)
  }
  const start = exists ? undefined : await startOf(here, branch, base)
  const isContested = holders.some(({ presence, locked }) => presence === 'unknown' && locked !== HALF_MADE)
  const gone = records.worktrees.of(gitDir).findLast((record) => record.state === 'gone' && record.branch === branch)
  const path = await pathFor(records, origin, observed, branch, wanted.formerPath ?? gone?.path)
  const source = checkout ?? observed.find(({ isMain, isBare }) => isMain && !isBare)?.path
  // Where a branch that exists began is not known, unless the user says.
  const begunFrom = base ?? (start && !start.upstream ? 'HEAD' : undefined)
  const isAgain = wanted.formerPath !== undefined
  const addition = {
    path,
    branch,
    start,
    base: begunFrom && (await nameOfBase(here, begunFrom)),
    source,
    setup,
    isContested,
    isAgain,
  }
  return { path, warning: await addWorktree(records, origin, addition) }
}
