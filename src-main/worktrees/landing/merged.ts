import { baseOf, tipOf } from '../base.ts'
import { commitOf, contains, fieldsOf, git, gitFailure, LIMIT_MS, requireRecentGit, runGit } from '../git.ts'
import type { WorktreeRecord } from '../record.ts'
import type { WorktreeTable } from '../table.ts'
import { treeOf } from './snapshot.ts'

/** The first that can merge without touching a checkout. */
const LEAST_GIT = '2.38'

export function requireGitToMerge(folder: string): Promise<void> {
  return requireRecentGit(folder, LEAST_GIT, 'Merges and squashes')
}

/** What a merge would give. It changes no file and no branch. */
export async function mergedTree(
  folder: string,
  ours: string,
  theirs: string,
): Promise<{ tree: string } | { conflicts: string[] }> {
  if (await contains(folder, ours, theirs)) return { tree: await treeOf(folder, ours) }
  if (await contains(folder, theirs, ours)) return { tree: await treeOf(folder, theirs) }
  await requireGitToMerge(folder)
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs]
  const result = await runGit(folder, args, { limitMs: LIMIT_MS.work })
  const [tree, ...conflicts] = fieldsOf(result.stdout)
  if (result.code > 1 || tree === undefined) throw gitFailure(args, result)
  return result.code === 0 ? { tree } : { conflicts }
}

export async function upstreamOf(folder: string, branch: string): Promise<string | undefined> {
  const upstream = await git(folder, ['for-each-ref', '--count=1', '--format=%(upstream)', `refs/heads/${branch}`])
  return upstream === '' ? undefined : commitOf(folder, upstream)
}

async function beginningOf({ path, task, branch }: WorktreeRecord): Promise<string | undefined> {
  if (task?.beganAt !== undefined) return task.beganAt
  const log = ['log', '--no-show-signature', '--walk-reflogs', '--format=%H', `refs/heads/${branch}`, '--']
  return fieldsOf((await runGit(path, log)).stdout, '\n').at(-1)
}

/** The one that a remote's HEAD names. Every branch that begins there has all of it, and yet it is no finished task. */
async function isTrunk(folder: string, branch: string | undefined): Promise<boolean> {
  const names = await git(folder, ['for-each-ref', '--format=%(symref:lstrip=3)', 'refs/remotes/*/HEAD'])
  return fieldsOf(names, '\n').some((name) => name === branch)
}

/**
 * Whether a worktree has made commits, and its base has all that they did, be it by a merge or a squash. The base's remote
 * branch counts too, as it was last fetched, and so does its pull request. What is not committed is not looked at.
 */
export async function isMerged(worktrees: WorktreeTable, record: WorktreeRecord): Promise<boolean> {
  const { path, role, detached, branch, task } = record
  const base = baseOf(worktrees, record)
  if (role !== 'linked' || detached || base === branch) return false
  const tip = await commitOf(path, 'HEAD')
  if (tip === undefined || tip === (await beginningOf(record)) || (await isTrunk(path, branch))) return false
  if (task?.pullRequest?.state === 'merged' && task.pullRequest.head === tip) return true
  for (const commit of new Set([await tipOf(path, base), await upstreamOf(path, base)])) {
    if (commit === undefined) continue
    // Once the base has changed the same lines again, only the record can tell of a squash.
    if (task?.landed?.tip === tip && (await contains(path, commit, task.landed.after))) return true
    const merged = await mergedTree(path, commit, tip).catch(() => undefined)
    if (merged && 'tree' in merged && merged.tree === (await treeOf(path, commit))) return true
  }
  return false
}
