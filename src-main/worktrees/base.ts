import { commitOf, fieldsOf, git, gitIfAny } from './git.ts'
import type { WorktreeRecord } from './record.ts'
import type { WorktreeTable } from './table.ts'

/** The branch that the main checkout has, if it has one, or that a bare repository's HEAD names. */
function branchAt(worktrees: WorktreeTable, project: string): string | undefined {
  const record = worktrees.at(project)
  return record?.state === 'present' && !record.detached ? (record.branch ?? record.defaultBranch) : undefined
}

/**
 * What a checkout's work is compared with and merged into. One that Callsign did not make has no base of its own, and
 * goes by the branch of the main checkout. So the main checkout is its own base.
 */
export function baseOf(worktrees: WorktreeTable, { task, project, branch }: WorktreeRecord): string {
  return task?.base ?? branchAt(worktrees, project) ?? branch ?? 'HEAD'
}

/** A branch comes before a tag of the same name, where git would take the tag. */
export async function tipOf(folder: string, base: string): Promise<string | undefined> {
  return (await commitOf(folder, `refs/heads/${base}`)) ?? commitOf(folder, base)
}

/**
 * The commit at which a checkout parted from its base, and how many it has made since. If the base has been deleted,
 * that is the commit at which it began. Undefined when the checkout has no commit.
 */
export async function partingOf(
  { path, task }: WorktreeRecord,
  base: string,
): Promise<{ commit: string; commits: number } | undefined> {
  const [head, tip = task?.beganAt] = await Promise.all([commitOf(path, 'HEAD'), tipOf(path, base)])
  if (head === undefined) return undefined
  if (tip === undefined || tip === head) return { commit: head, commits: 0 }
  const [commit = head, count] = await Promise.all([
    gitIfAny(path, ['merge-base', tip, head]),
    git(path, ['rev-list', '--count', `${tip}..${head}`]),
  ])
  return { commit, commits: Number(count) }
}

/** The name to keep for a base as it was typed: a branch's own, so that it is followed, or else the commit's. */
export async function nameOfBase(folder: string, typed: string): Promise<string | undefined> {
  if ((await commitOf(folder, `refs/heads/${typed}`)) !== undefined) return typed
  const args = ['rev-parse', '--verify', '--quiet', '--symbolic-full-name', '--end-of-options', typed]
  const [ref = ''] = fieldsOf(await gitIfAny(folder, args), '\n')
  return /^refs\/(?:heads|remotes|tags)\/(.+)/.exec(ref)?.[1] ?? commitOf(folder, typed)
}
