import { readdir, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import { expandPath, isFolder } from '../system/files.ts'
import { statIfThere, upwardsFrom } from '../system/paths.ts'
import type { Operation } from './operation.ts'

const MAX_LISTED = 200

/** A path that is no folder, as one that is half typed, stands for the nearest folder above it. */
export const browseFolder: Operation<'browseFolder'> = async (_, { path: given, filter = '' }) => {
  const path = [...upwardsFrom(expandPath(given))].find(isFolder) ?? expandPath('~')
  const entries = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
    throw new CallsignError('INVALID_INPUT', `${path} cannot be read. ${messageOf(error)}`)
  })
  const placeOf = (name: string): number => name.toLowerCase().indexOf(filter.toLowerCase())
  const names = entries
    .filter((entry) => entry.isDirectory() || entry.isSymbolicLink())
    .map(({ name }) => name)
    .filter((name) => placeOf(name) !== -1 && (!name.startsWith('.') || filter.startsWith('.')))
    .sort((one, other) => placeOf(one) - placeOf(other) || one.localeCompare(other))
  const described = names.slice(0, MAX_LISTED).map(async (name) => {
    const folder = join(path, name)
    const [stats, git] = await Promise.all(
      [stat(folder), statIfThere(join(folder, '.git'))].map((asked) => asked.catch(() => undefined)),
    )
    return stats?.isDirectory() ? [{ name, path: folder, isRepository: git !== undefined }] : []
  })
  return {
    path,
    parent: dirname(path) === path ? undefined : dirname(path),
    folders: (await Promise.all(described)).flat(),
    more: Math.max(0, names.length - MAX_LISTED),
  }
}
