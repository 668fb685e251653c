import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { readlink } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { z } from 'zod'
import { CallsignError } from '../../../src-shared/errors.ts'
import { statIfThere, upwardsFrom } from '../../system/paths.ts'
import { fieldsOf, git } from '../git.ts'
import { LITERAL_PATHS } from './scratch-index.ts'

/** All that a discard can change about one path. */
export const fileState = z.object({
  path: z.string(),
  /** Its mode and a hash of its bytes, or its target. Null when nothing is there. */
  onDisk: z.string().nullable(),
  /** Its entries in the index, as "mode blob stage". A conflict has several. */
  staged: z.array(z.string()),
  /** By `git add --intent-to-add`. */
  isIntended: z.boolean(),
})
export type FileState = z.infer<typeof fileState>

export async function fingerprintOf(path: string): Promise<string | null> {
  const stats = await statIfThere(path)
  if (!stats) return null
  if (stats.isSymbolicLink()) return `-> ${await readlink(path)}`
  const hash = createHash('sha256')
  await pipeline(createReadStream(path), hash)
  return `${stats.mode} ${hash.digest('hex')}`
}

/** Writing a file there would take away something else, or go through a link to another place. */
async function requireClearWay(root: string, path: string): Promise<void> {
  const refuse = (what: string): never => {
    throw new CallsignError('WOULD_LOSE_WORK', `${what} Nothing was changed.`)
  }
  for (const folder of upwardsFrom(dirname(path))) {
    if (folder !== '.' && (await statIfThere(join(root, folder)))?.isDirectory() === false)
      refuse(`${folder} is in the way of ${path}, and is not a folder.`)
  }
  const stats = await statIfThere(join(root, path))
  if (stats && !stats.isFile() && !stats.isSymbolicLink())
    refuse(`${path} is now ${stats.isDirectory() ? 'a folder' : 'not a file'}.`)
}

/** It refuses a path that cannot be written as a file. */
export async function stateOf(root: string, path: string): Promise<FileState> {
  await requireClearWay(root, path)
  const [entries, intended, onDisk] = await Promise.all([
    git(root, ['ls-files', '-z', '--stage', '--', path], LITERAL_PATHS),
    git(root, ['diff-files', '--name-only', '--diff-filter=A', '--', path], LITERAL_PATHS),
    fingerprintOf(join(root, path)),
  ])
  const own = fieldsOf(entries).filter((entry) => entry.slice(entry.indexOf('\t') + 1) === path)
  return { path, onDisk, staged: own.map((entry) => entry.slice(0, entry.indexOf('\t'))), isIntended: intended !== '' }
}
