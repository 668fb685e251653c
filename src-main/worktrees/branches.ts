import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { CallsignError } from '../../src-shared/errors.ts'
import { remotesNamed } from '../../src-shared/worktrees.ts'
import { commitOf, contains, fieldsOf, git, gitIfAny } from './git.ts'

/** Where a branch that does not exist yet begins. */
export interface Start {
  commit: string
  /** The remote branch that it follows. */
  upstream?: string
}

/** Latest commit first. */
export async function branchesOf(folder: string, kind: 'heads' | 'remotes' | 'tags' = 'heads'): Promise<string[]> {
  const args = ['for-each-ref', '--sort=-committerdate', '--format=%(refname:lstrip=2)', `refs/${kind}`]
  return fieldsOf(await git(folder, args), '\n')
}

/** Git keeps a branch as a file, and each part of its name before a slash as a folder. */
function clashBetween(wanted: string, other: string, ignoresCase: boolean): 'nesting' | 'case' | undefined {
  const fold = (part: string): string => (ignoresCase ? part.normalize('NFC').toLowerCase() : part)
  const [ours, theirs] = [wanted.split('/'), other.split('/')]
  for (const [index, part] of ours.slice(0, theirs.length).entries()) {
    if (fold(part) !== fold(theirs[index] ?? '')) return undefined
    if (part !== theirs[index]) return 'case'
  }
  return ours.length === theirs.length ? undefined : 'nesting'
}

async function ignoresCase(gitDir: string): Promise<boolean> {
  if (existsSync(join(gitDir, 'hEAD'))) return true
  return (await gitIfAny(gitDir, ['config', '--type=bool', 'core.ignorecase'])) === 'true'
}

export async function refuseClash(gitDir: string, wanted: string, branches: string[]): Promise<void> {
  const foldsCase = await ignoresCase(gitDir)
  for (const other of branches) {
    const clash = clashBetween(wanted, other, foldsCase)
    if (!clash) continue
    const why =
      clash === 'case'
        ? 'this filesystem does not tell them apart by letter case'
        : 'git cannot have one branch inside the name of another'
    const message = `The branch "${wanted}" cannot stand beside "${other}": ${why}. Choose another name.`
    throw new CallsignError('BRANCH_CLASH', message)
  }
}

async function requireCommit(folder: string, base: string): Promise<string> {
  const commit = await commitOf(folder, base)
  if (commit !== undefined) return commit
  const message =
    base === 'HEAD'
      ? `The repository at ${folder} has no commit to start from. Make one first.`
      : `The base "${base}" is no branch, tag or commit of this repository.`
  throw new CallsignError('INVALID_BRANCH', message)
}

/** With no base: the one remote branch of that name, as git itself would choose, else what `folder` has checked out. */
export async function startOf(folder: string, branch: string, base: string | undefined): Promise<Start> {
  if (base !== undefined) return { commit: await requireCommit(folder, base) }
  const remote = remotesNamed(await branchesOf(folder, 'remotes'), branch)
  if (remote.length > 1) {
    const message = `"${branch}" is on several remotes: ${remote.join(', ')}. Give one as the base.`
    throw new CallsignError('AMBIGUOUS', message)
  }
  const upstream = remote[0] && `refs/remotes/${remote[0]}`
  return { commit: await requireCommit(folder, upstream ?? 'HEAD'), upstream }
}

/** A base cannot apply to a branch that exists. It is let pass when it may well be where the branch began. */
export async function refuseOtherBase(folder: string, branch: string, base: string): Promise<void> {
  if (await contains(folder, `refs/heads/${branch}`, await requireCommit(folder, base))) return
  const message = `The branch "${branch}" exists already, and does not contain "${base}". Leave the base out, or choose another name.`
  throw new CallsignError('INVALID_BRANCH', message)
}
