import type { Stats } from 'node:fs'
import { lstat, realpath, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { isMissing } from './files.ts'
import { isWithinOn } from './platform/places.ts'

export function isWithin(path: string, folder: string): boolean {
  return isWithinOn(process.platform, path, folder)
}

/** Of the link itself, if it is one. Undefined only when nothing is there. */
export function statIfThere(path: string): Promise<Stats | undefined> {
  return lstat(path).catch((error: unknown) => (isMissing(error) ? undefined : Promise.reject(error)))
}

/** Or a link to one. False too when it cannot be reached. */
export async function isFile(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isFile() ?? false
}

/** With links resolved as far as the path exists. */
export async function realPathOf(path: string): Promise<string> {
  try {
    return await realpath(path)
  } catch (error) {
    if (!isMissing(error) || dirname(path) === path) throw error
    return join(await realPathOf(dirname(path)), basename(path))
  }
}

/** The path itself, then each folder above it. */
export function* upwardsFrom(path: string): Generator<string> {
  for (let folder = path; ; folder = dirname(folder)) {
    yield folder
    if (dirname(folder) === folder) return
  }
}
