import { resolve } from 'node:path'
import type { Settings } from '../settings/settings.ts'
import type { Environment } from '../system/environment.ts'
import { expandPath, requireFolder } from '../system/files.ts'
import { realPathOf, statIfThere } from '../system/paths.ts'
import type { Checkouts } from './checkouts.ts'
import type { Observed } from './reconcile.ts'
import { locate, type Origin } from './repository.ts'
import type { WorktreeRecords } from './table.ts'

/** What it takes to work on a repository for one request. */
export interface GitScope {
  records: WorktreeRecords
  checkouts: Checkouts
  settings: Settings
  /** Git, and its hooks and filters, may be only on the login shell's PATH. */
  environmentKnown: Promise<unknown>
  signal: AbortSignal
}

/** The repository that a folder is in, or was in if its worktree has gone. */
export async function originOf(scope: GitScope, cwd: string, callerEnv?: Environment): Promise<Origin> {
  await scope.environmentKnown
  const folder = expandPath(cwd)
  const known = (await statIfThere(folder)) ? undefined : scope.records.worktrees.around(await realPathOf(folder))
  if (!known) requireFolder(folder, '')
  const { gitDir, project, checkout } = known ? { ...known, checkout: undefined } : await locate(folder)
  const chosen = scope.settings.read().worktrees.folder
  const signal = AbortSignal.any([scope.signal, scope.checkouts.repositories.signal])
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
