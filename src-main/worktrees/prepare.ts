import { join, relative } from 'node:path'
import type { Environment } from '../system/environment.ts'
import { realPathOf, statIfThere } from '../system/paths.ts'
import { openSiblings } from './comparison.ts'
import { openCopy } from './copy.ts'
import { openWorktree } from './create.ts'
import { fromMainCheckout, originOf, type GitScope } from './origin.ts'
import type { Observed } from './reconcile.ts'
import type { Origin } from './repository.ts'
import { setupFor, setupOf, type Setup } from './setup.ts'
import type { WorktreeRecords } from './table.ts'
import { trustFor } from './trusted-commands.ts'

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

type Opening = (origin: Origin, observed: Observed[]) => Promise<{ path: string; warning?: string }[]>

/** Opens worktrees in the repository's turn, and gives the folder in each that matches the one that the user is in. */
async function prepare(scope: GitScope, folder: string, wanted: Wanted, open: Opening): Promise<Prepared[]> {
  const { records } = scope
  const here = await originOf(scope, folder, wanted.env)
  const opened = await scope.checkouts.repositories.withLock(here, async (observed) => {
    const origin = wanted.fromMain ? fromMainCheckout(here, observed) : here
    const offered = wanted.setup === undefined ? await setupOf(origin.checkout) : undefined
    // A window agrees to the text that it showed, which the file may no longer hold.
    if (offered !== undefined && (wanted.trustSetup === true || wanted.trustSetup === offered)) {
      trustFor('setup', records.store, origin.gitDir, offered)
    }
    return open(origin, observed)
  })
  const below = here.checkout === undefined ? '' : relative(here.checkout, await realPathOf(folder))
  return Promise.all(
    opened.map(async ({ path, warning }) => ({
      cwd: (await statIfThere(join(path, below)))?.isDirectory() ? join(path, below) : path,
      warning,
      ...(records.worktrees.at(path)?.awaitsSetup && { ...(await setupFor(records, path)), made: path }),
    })),
  )
}

/** Finds or makes the branch's worktree. */
export async function prepareWorktree(
  scope: GitScope,
  folder: string,
  branch: string,
  wanted: Wanted,
): Promise<Prepared> {
  const { base, setup } = wanted
  const [prepared] = await prepare(scope, folder, wanted, async (origin, observed) => [
    await openWorktree(scope.records, origin, observed, { branch, base, setup }),
  ])
  return prepared as Prepared
}

/** Makes a new branch's worktree as a copy of the checkout that `folder` is in. `takeBack` never rejects. */
export async function prepareCopy(
  scope: GitScope,
  folder: string,
  branch: string,
  wanted: Pick<Wanted, 'setup' | 'trustSetup' | 'env'>,
): Promise<Prepared & { takeBack: () => Promise<void> }> {
  let takeBack = (): Promise<void> => Promise.resolve()
  const [prepared] = await prepare(scope, folder, wanted, async (origin, observed) => {
    const copy = await openCopy(scope.records, origin, observed, { branch, setup: wanted.setup })
    takeBack = () => scope.checkouts.repositories.withLock(origin, () => copy.takeBack()).catch(() => undefined)
    return [copy]
  })
  return { ...(prepared as Prepared), takeBack }
}

/** Makes the worktrees of a comparison, in the order of their branches. */
export function prepareSiblings(
  scope: GitScope,
  folder: string,
  branches: string[],
  wanted: Wanted,
): Promise<Prepared[]> {
  const { base, setup } = wanted
  return prepare(scope, folder, wanted, (origin, observed) =>
    openSiblings(scope.records, origin, observed, { branches, base, setup }),
  )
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
