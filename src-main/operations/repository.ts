import { resolve } from 'node:path'
import { CallsignError, toFailure } from '../../src-shared/errors.ts'
import { expandPath, requireFolder } from '../files.ts'
import type { Environment } from '../terminals/environment.ts'
import type { Origin } from '../worktrees/create.ts'
import { realPathOf, statIfThere } from '../worktrees/paths.ts'
import { locate } from '../worktrees/repository.ts'
import type { Context } from './operation.ts'

/** The repository that a folder is in, or was in if its worktree has gone. */
export async function originOf(context: Context, cwd: string, callerEnv?: Environment): Promise<Origin> {
  const folder = expandPath(cwd)
  const known = (await statIfThere(folder)) ? undefined : context.worktrees.around(await realPathOf(folder))
  if (!known) requireFolder(folder, '')
  const { gitDir, project, checkout } = known ? { ...known, checkout: undefined } : await locate(folder)
  const chosen = context.settings.read().worktrees.folder
  const signal = AbortSignal.any([context.signal, context.checkouts.repositories.signal])
  return { gitDir, project, checkout, chosenFolder: chosen && expandPath(chosen), callerEnv, signal }
}

/** A worktree goes by its branch, or by its path. */
export async function matcherFor(
  name: string,
  cwd: string,
): Promise<(worktree: { path: string; branch?: string }) => boolean> {
  const path = await realPathOf(resolve(expandPath(cwd), name)).catch(() => undefined)
  return (worktree) => worktree.branch === name || worktree.path === path
}

/** Turns a missing folder into an offer to make its worktree again, when git confirms that this is what has gone. */
export async function explainMissing(context: Context, folder: string, error: unknown): Promise<unknown> {
  if (toFailure(error).code !== 'MISSING_FOLDER') return error
  const found = await context.checkouts.ownership.find(folder)
  if (found) await context.checkouts.repositories.refresh(found).catch(() => undefined)
  const { state, branch, path = '', project = '' } = (found && context.worktrees.at(found.path)) ?? {}
  return state === 'gone' && branch !== undefined ? goneWorktreeError(branch, path, project) : error
}

export function goneWorktreeError(branch: string, path: string, project: string): CallsignError {
  const message = `The worktree ${path} has gone. \`callsign worktree restore ${branch}\`, run in ${project}, brings it back.`
  return new CallsignError('MISSING_FOLDER', message, { goneWorktree: { branch, path, project } })
}
