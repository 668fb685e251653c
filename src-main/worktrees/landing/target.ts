import { CallsignError } from '../../../src-shared/errors.ts'
import { branchesOf } from '../branches.ts'
import { rebasing } from '../create.ts'
import { fieldsOf, git } from '../git.ts'
import { operationsIn } from '../losses.ts'
import type { Observed } from '../reconcile.ts'

/** The local branch that a base stands for: itself, or the one that follows that remote branch, or has its name. */
export async function localBranchFor(gitDir: string, base: string): Promise<string | undefined> {
  const listed = await git(gitDir, ['for-each-ref', '--format=%(refname:lstrip=2) %(upstream)', 'refs/heads'])
  const branches = fieldsOf(listed, '\n').map((line) => line.split(' '))
  if (branches.some(([name]) => name === base)) return base
  if (!(await branchesOf(gitDir, 'remotes')).includes(base)) return undefined
  const namesake = branches.find(([name]) => name === base.slice(base.indexOf('/') + 1))
  const followers = branches.filter(([, upstream]) => upstream === `refs/remotes/${base}`)
  return (namesake ?? (followers.length === 1 ? followers[0] : undefined))?.[0]
}

/** Where a branch is checked out, if it is. It refuses one whose files cannot move with it now. */
export async function checkoutOf(gitDir: string, observed: Observed[], branch: string): Promise<string | undefined> {
  const refuse = (why: string): never => {
    throw new CallsignError('GIT_FAILED', `${branch} cannot be moved now: ${why}`)
  }
  const underRebase = await rebasing(gitDir, observed, branch)
  if (underRebase) refuse(`it is being rebased in ${underRebase.path}.`)
  const holders = observed.filter((found) => found.branch === branch && !found.isBare && found.presence !== 'gone')
  const [holder] = holders
  if (!holder) return undefined
  if (holders.length > 1) refuse(`it is checked out in ${holders.map(({ path }) => path).join(' and ')}.`)
  if (holder.presence === 'unknown') refuse(`it is checked out in ${holder.path}, which cannot be found.`)
  const [operation] = await operationsIn(await git(holder.path, ['rev-parse', '--absolute-git-dir']))
  if (operation) refuse(`${operation} is under way in ${holder.path}. Conclude it or abort it first.`)
  return holder.path
}
