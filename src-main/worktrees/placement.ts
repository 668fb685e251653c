import { access, constants, readdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { shortHash } from '../system/ids.ts'
import { realPathOf, statIfThere } from '../system/paths.ts'
import { folderNameFor } from '../system/platform/places.ts'
import { git } from './git.ts'
import type { Repository } from './repository.ts'

export const CONTAINER_SUFFIX = '.worktrees'

async function outermostProject(project: string): Promise<string> {
  const parent = await git(project, ['rev-parse', '--show-superproject-working-tree']).catch(() => '')
  return parent === '' ? project : outermostProject(parent)
}

/** Beside the repository, or for a submodule beside the outermost one, so that it is inside none of them. */
export async function containerOf({ gitDir, project }: Repository, chosen: string | undefined): Promise<string> {
  const name = basename(project).replace(/\.git$/, '')
  const outermost = await outermostProject(project)
  const isWritable = await access(dirname(outermost), constants.W_OK).then(
    () => true,
    () => false,
  )
  if (chosen === undefined && isWritable) {
    const prefix = outermost === project ? '' : `${basename(outermost)}-`
    return join(dirname(outermost), prefix + name + CONTAINER_SUFFIX)
  }
  return join(chosen ?? join(homedir(), 'worktrees'), `${name}-${shortHash(gitDir).slice(0, 6)}${CONTAINER_SUFFIX}`)
}

export async function isVacant(path: string): Promise<boolean> {
  const stats = await statIfThere(path)
  return !stats || (stats.isDirectory() && (await readdir(path)).length === 0)
}

export async function newPathIn(
  container: string,
  branch: string,
  isTaken: (path: string) => boolean,
): Promise<string> {
  const flat = folderNameFor(process.platform, branch)
  const real = await realPathOf(container)
  for (let number = 1; ; number++) {
    const path = join(real, number === 1 ? flat : `${flat}-${number}`)
    if (!isTaken(path) && (await isVacant(path))) return path
  }
}
