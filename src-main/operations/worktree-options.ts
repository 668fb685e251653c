import { toFailure } from '../../src-shared/errors.ts'
import { branchesOf } from '../worktrees/branches.ts'
import { isTrusted, setupOf } from '../worktrees/setup.ts'
import type { Operation } from './operation.ts'
import { originOf } from './repository.ts'

/** For the launcher, which asks as a folder is typed. One that is in no repository has none. */
export const worktreeOptions: Operation<'worktreeOptions'> = async (context, { cwd }) => {
  const origin = await originOf(context, cwd).catch((error: unknown) =>
    toFailure(error).code === 'GIT_FAILED' ? Promise.reject(error) : undefined,
  )
  if (!origin) return {}
  const [observed, branches, command] = await Promise.all([
    context.checkouts.repositories.refresh(origin),
    branchesOf(origin.gitDir),
    setupOf(origin.checkout).catch(() => undefined),
  ])
  const options = {
    branches,
    checkedOut: observed.flatMap(({ branch, presence }) => (presence === 'present' && branch) || []),
    current: observed.find(({ path }) => path === origin.checkout)?.branch,
    setup: command === undefined ? undefined : { command, trusted: isTrusted(context.store, origin.gitDir, command) },
  }
  return { options }
}
