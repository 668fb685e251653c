import { cp, rm, rmdir } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { isMissing } from '../system/files.ts'
import { upwardsFrom } from '../system/paths.ts'
import { git } from './git.ts'

/** With its time, by which git knows the entries whose files may have changed in the same instant. */
export async function copyIndex(root: string, to: string): Promise<void> {
  const index = resolve(root, await git(root, ['rev-parse', '--git-path', 'index']))
  await cp(index, to, { preserveTimestamps: true, dereference: true }).catch((error: unknown) =>
    isMissing(error) ? undefined : Promise.reject(error),
  )
}

/** With the folders that it leaves empty, as git does. */
export async function removeFile(root: string, path: string): Promise<void> {
  await rm(join(root, path), { force: true })
  try {
    for (const folder of upwardsFrom(dirname(path))) if (folder !== '.') await rmdir(join(root, folder))
  } catch {
    // It holds something else.
  }
}
