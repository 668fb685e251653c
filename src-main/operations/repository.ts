import { resolve } from 'node:path'
import type { Environment } from '../system/environment.ts'
import { expandPath, requireFolder } from '../system/files.ts'
import { realPathOf, statIfThere } from '../system/paths.ts'
import type { Origin } from '../worktrees/create.ts'
import type { Observed } from '../worktrees/reconcile.ts'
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

/** The main checkout in place of a linked one. A bare repository has none, so there the user's own stays. */
export function fromMainCheckout(origin: Origin, observed: Observed[]): Origin {
  const main = observed.find(({ isMain, isBare, path }) => isMain && !isBare && path !== origin.gitDir)
  return main ? { ...origin, checkout: main.path } : origin
}
