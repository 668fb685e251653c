import { createHash } from 'node:crypto'
import { readlink } from 'node:fs/promises'
import { join } from 'node:path'
import { shortHash } from '../../system/ids.ts'
import { statIfThere } from '../../system/paths.ts'
import { commitOf, fieldsOf, runGit } from '../git.ts'
import { SUBMODULE_MODE } from '../status.ts'
import type { FileChange } from './changed-files.ts'
import { MAX_TEXT_BYTES, type Diff } from './diff.ts'
import { LITERAL_PATHS } from './scratch-index.ts'

export interface VersionedFile extends FileChange {
  version: string
}

/** As git reads a path where one has a line of its own, or stands in a list. */
export function quotedForGit(path: string): string {
  const escape = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`
  return `"${path.replace(/["\\\r\n]/g, escape)}"`
}

/** The ids that these files would be committed under. Git stops at one that it cannot read, and is asked for the rest. */
async function blobsOf(root: string, paths: string[]): Promise<Map<string, string | undefined>> {
  const blobs: (string | undefined)[] = []
  while (blobs.length < paths.length) {
    const input = paths.slice(blobs.length).map(quotedForGit).join('\n')
    const { stdout } = await runGit(root, ['hash-object', '--stdin-paths'], { ...LITERAL_PATHS, input })
    for (const blob of fieldsOf(stdout, '\n')) blobs.push(blob)
    if (blobs.length < paths.length) blobs.push(undefined)
  }
  return new Map(paths.map((path, index) => [path, blobs[index]]))
}

/** `hash-object` would follow the link. */
async function blobOfLink(path: string, isSha256: boolean): Promise<string> {
  const target = await readlink(path, 'buffer')
  return createHash(isSha256 ? 'sha256' : 'sha1')
    .update(`blob ${target.length}\0`)
    .update(target)
    .digest('hex')
}

/** What stands for the content of a file that git has not hashed. Undefined if git should. */
async function standInFor(root: string, file: FileChange, isSha256: boolean): Promise<string | undefined> {
  const path = join(root, file.path)
  if (file.new?.mode === SUBMODULE_MODE) return (await commitOf(path, 'HEAD')) ?? ''
  const stats = await statIfThere(path)
  if (stats?.isSymbolicLink()) return blobOfLink(path, isSha256)
  return stats?.isFile() && stats.size <= MAX_TEXT_BYTES ? undefined : `${stats?.size} ${stats?.mtimeMs}`
}

/** A version goes by content, so it outlasts a commit, a `touch`, and the worktree's removal and return. */
export async function withVersions({ root, old }: Diff, files: FileChange[]): Promise<VersionedFile[]> {
  const known = await Promise.all(
    files.map(async (file) =>
      file.new ? (file.new.blob ?? standInFor(root, file, old.length === 64).catch(() => '')) : '',
    ),
  )
  const unhashed = files.filter((_, index) => known[index] === undefined).map(({ path }) => path)
  const blobs = await blobsOf(root, unhashed)
  return files.map((file, index) => {
    const content = known[index] ?? blobs.get(file.path)
    return { ...file, version: shortHash(JSON.stringify([file.from, file.old, file.new?.mode, content])) }
  })
}
