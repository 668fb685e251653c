import { join, relative } from 'node:path'
import { CallsignError } from '../../src-shared/errors.ts'
import type { InputOf } from '../../src-shared/operations.ts'
import type { Setup } from '../panes/setup-plan.ts'
import { openWorktree } from '../worktrees/create.ts'
import { realPathOf, statIfThere } from '../worktrees/paths.ts'
import { isTrusted, setupOf, trust } from '../worktrees/setup.ts'
import type { Context } from './operation.ts'
import { originOf } from './repository.ts'

export interface Prepared {
  cwd: string
  /** To run in the pane first. */
  setup?: Setup
  /** The repository's command, which the user has not agreed to. */
  setupSkipped?: string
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
  const origin = await originOf(context, folder, input.env)
  const offered = input.setup === undefined ? await setupOf(origin.checkout) : undefined
  const { path, isNew } = await context.checkouts.repositories.inTurn(origin, (observed) =>
    openWorktree(context, origin, observed, { branch, base: input.base }),
  )
  const inner = join(path, origin.checkout === undefined ? '' : relative(origin.checkout, await realPathOf(folder)))
  const cwd = (await statIfThere(inner))?.isDirectory() ? inner : path
  if (!isNew) return { cwd }

  // A window agrees to the text that it showed, which the file may no longer hold.
  const agrees = input.trustSetup === true || input.trustSetup === offered
  if (offered !== undefined && agrees) trust(context.store, origin.gitDir, offered)
  if (offered !== undefined && !isTrusted(context.store, origin.gitDir, offered)) return { cwd, setupSkipped: offered }
  const command = input.setup ?? offered
  return { cwd, setup: command ? { command, cwd: path, source: origin.checkout ?? origin.project } : undefined }
}
