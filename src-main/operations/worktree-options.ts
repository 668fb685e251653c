import { toFailure } from '../../src-shared/errors.ts'
import { branchesOf } from '../worktrees/branches.ts'
import { fromMainCheckout, originOf, type GitScope } from '../worktrees/origin.ts'
import { setupOf } from '../worktrees/setup.ts'
import { isTrustedFor } from '../worktrees/trusted-commands.ts'
import type { Operation } from './operation.ts'

/** For the launcher, which asks as a folder is typed. One that is in no repository has none. */
export const worktreeOptions: Operation<'worktreeOptions', keyof GitScope> = async (context, { cwd, fromHere }) => {
  const here = await originOf(context, cwd).catch((error: unknown) =>
    toFailure(error).code === 'GIT_FAILED' ? Promise.reject(error) : undefined,
  )
  if (!here) return {}
  const observed = await context.checkouts.repositories.refresh(here)
  const { gitDir, checkout } = fromHere ? here : fromMainCheckout(here, observed)
  const [branches, remote, tags, command] = await Promise.all([
    branchesOf(gitDir),
    branchesOf(gitDir, 'remotes'),
    branchesOf(gitDir, 'tags'),
    setupOf(checkout).catch(() => undefined),
  ])
  const options = {
    branches,
    remote,
    reserved: [
      ...tags,
      ...context.records.worktrees.of(gitDir).flatMap(({ branch, isForgotten }) => (!isForgotten && branch) || []),
    ],
    checkedOut: observed.flatMap(({ branch, presence }) => (presence === 'present' && branch) || []),
    source: checkout,
    current: observed.find(({ path }) => path === checkout)?.branch,
    setup:
      command === undefined
        ? undefined
        : { command, trusted: isTrustedFor('setup', context.records.store, gitDir, command) },
  }
  return { options }
}
