import { join, relative } from 'node:path'
import type { InputOf } from '../../src-shared/contract/operations.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { realPathOf, statIfThere } from '../system/paths.ts'
import { openWorktree } from '../worktrees/create.ts'
import { setupFor, setupOf, trust, type Setup } from '../worktrees/setup.ts'
import type { Context } from './operation.ts'
import { fromMainCheckout, originOf } from './repository.ts'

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

export function refuseStrayOptions({ worktree, resume, base, setup, trustSetup }: InputOf<'spawn'>): void {
  if (worktree !== undefined && resume !== undefined) {
    throw new CallsignError(
      'INVALID_INPUT',
      'A conversation is resumed in its own folder, so `resume` cannot go with `worktree`.',
    )
  }
  if (worktree === undefined && (base ?? setup ?? trustSetup) !== undefined) {
    throw new CallsignError(
      'INVALID_INPUT',
      'A base and a set-up command are for a new worktree, so they need `worktree`.',
    )
  }
}

/** Finds or makes the branch's worktree, and gives the folder in it that matches the one that the user is in. */
export async function prepareWorktree(
  context: Context,
  folder: string,
  branch: string,
  input: InputOf<'spawn'>,
): Promise<Prepared> {
  const here = await originOf(context, folder, input.env)
  const { path, warning } = await context.checkouts.repositories.withLock(here, async (observed) => {
    const origin = input.fromMain ? fromMainCheckout(here, observed) : here
    const offered = input.setup === undefined ? await setupOf(origin.checkout) : undefined
    // A window agrees to the text that it showed, which the file may no longer hold.
    if (offered !== undefined && (input.trustSetup === true || input.trustSetup === offered)) {
      trust(context.store, origin.gitDir, offered)
    }
    return openWorktree(context, origin, observed, { branch, base: input.base, setup: input.setup })
  })
  const inner = join(path, here.checkout === undefined ? '' : relative(here.checkout, await realPathOf(folder)))
  const cwd = (await statIfThere(inner))?.isDirectory() ? inner : path
  return {
    cwd,
    warning,
    ...(context.worktrees.at(path)?.awaitsSetup && { ...(await setupFor(context, path)), made: path }),
  }
}

/** Of several panes that open in a new worktree at once, only the first gets its set-up. */
export function claimSetup({ store, worktrees }: Context, { made, setup }: Partial<Prepared>): Setup | undefined {
  if (made === undefined || !worktrees.at(made)?.awaitsSetup) return undefined
  store.transact(() => worktrees.amend(made, { awaitsSetup: undefined }))
  return setup
}
