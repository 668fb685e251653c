import { join, relative } from 'node:path'
import type { Environment } from '../system/environment.ts'
import { realPathOf, statIfThere } from '../system/paths.ts'
import { openWorktree } from './create.ts'
import { fromMainCheckout, originOf, type GitScope } from './origin.ts'
import { setupFor, setupOf, trust, type Setup } from './setup.ts'
import type { WorktreeRecords } from './table.ts'

export interface Prepared {
  cwd: string
  /** The worktree that has just been made. Its first pane gets the set-up. */
  made?: string
  /** To run in the pane first. */
  setup?: Setup
  /** The repository's command, which the user has not agreed to. */
  setupSkipped?: string
  warning?: string
}

/** See the operation `spawn`. */
interface Wanted {
  base?: string
  fromMain?: boolean
  setup?: string
  trustSetup?: true | string
  env?: Environment
}

/** Finds or makes the branch's worktree, and gives the folder in it that matches the one that the user is in. */
export async function prepareWorktree(
  scope: GitScope,
  folder: string,
  branch: string,
  wanted: Wanted,
): Promise<Prepared> {
  const { records } = scope
  const here = await originOf(scope, folder, wanted.env)
  const { path, warning } = await scope.checkouts.repositories.withLock(here, async (observed) => {
    const origin = wanted.fromMain ? fromMainCheckout(here, observed) : here
    const offered = wanted.setup === undefined ? await setupOf(origin.checkout) : undefined
    // A window agrees to the text that it showed, which the file may no longer hold.
    if (offered !== undefined && (wanted.trustSetup === true || wanted.trustSetup === offered)) {
      trust(records.store, origin.gitDir, offered)
    }
    return openWorktree(records, origin, observed, { branch, base: wanted.base, setup: wanted.setup })
  })
  const inner = join(path, here.checkout === undefined ? '' : relative(here.checkout, await realPathOf(folder)))
  const cwd = (await statIfThere(inner))?.isDirectory() ? inner : path
  return {
    cwd,
    warning,
    ...(records.worktrees.at(path)?.awaitsSetup && { ...(await setupFor(records, path)), made: path }),
  }
}

/** Of several panes that open in a new worktree at once, only the first gets its set-up. */
export function claimSetup(
  { store, worktrees }: WorktreeRecords,
  { made, setup }: Partial<Prepared>,
): Setup | undefined {
  if (made === undefined || !worktrees.at(made)?.awaitsSetup) return undefined
  store.transact(() => worktrees.amend(made, { awaitsSetup: undefined }))
  return setup
}
