import { cp, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { systemCodeOf } from '../../src-shared/errors.ts'
import { namesIn } from '../files.ts'
import { parseJson } from '../line-reader.ts'
import { git } from './git.ts'
import { statIfThere } from './paths.ts'

/*
 * What a removal saves lies in the repository's own git folder, so that it travels with the commits that it needs:
 *   about.json   where it was, and on what
 *   files/       the worktree's folder, less what git can write again
 *   git/         its HEAD, index and log, and its submodules' repositories
 *   recoverable  the names of the files that were left out
 */

const about = z.object({
  path: z.string(),
  branch: z.string().optional(),
  detached: z.boolean(),
  head: z.string().optional(),
  savedAt: z.string(),
  /** In place of files/, for a worktree on another disk: a copy would lose what is written meanwhile. */
  filesAt: z.string().optional(),
})
export type About = z.infer<typeof about>

export interface Saved extends About {
  id: string
}

export function savedPaths(
  gitDir: string,
  id: string,
): Record<'folder' | 'about' | 'files' | 'admin' | 'recoverable' | 'ref', string> {
  const folder = join(gitDir, 'callsign-removed', id)
  return {
    folder,
    about: join(folder, 'about.json'),
    files: join(folder, 'files'),
    admin: join(folder, 'git'),
    recoverable: join(folder, 'recoverable'),
    ref: `refs/callsign/removed/${id}`,
  }
}

/** Oldest first. */
export async function savedIn(gitDir: string): Promise<Saved[]> {
  const ids = (await namesIn(savedPaths(gitDir, '').folder)).sort()
  const read = async (id: string): Promise<Saved[]> => {
    const { data } = about.safeParse(parseJson(await readFile(savedPaths(gitDir, id).about, 'utf8').catch(() => '')))
    return data ? [{ ...data, id }] : []
  }
  return (await Promise.all(ids.map(read))).flat()
}

/** In a worktree's own git folder, from just before its files are moved until git forgets it. */
const LEAVING = 'callsign-leaving'

export function noteLeaving(admin: string, id: string): Promise<void> {
  return writeFile(join(admin, LEAVING), id, { flush: true })
}

/** What a removal had saved of this worktree, files and all, when a crash kept it from telling git. */
export async function savedBeforeCrash(gitDir: string, admin: string): Promise<Saved | undefined> {
  const id = await readFile(join(admin, LEAVING), 'utf8').catch(() => undefined)
  const saved = id === undefined ? undefined : (await savedIn(gitDir)).find((other) => other.id === id)
  return saved && (await statIfThere(saved.filesAt ?? savedPaths(gitDir, saved.id).files)) ? saved : undefined
}

export async function discardSaved(gitDir: string, id: string, filesAt?: string): Promise<void> {
  if (filesAt !== undefined) await rm(filesAt, { recursive: true, force: true })
  const { folder, about: manifest, ref } = savedPaths(gitDir, id)
  await rm(manifest, { force: true })
  await rm(folder, { recursive: true, force: true })
  await git(gitDir, ['update-ref', '-d', ref])
}

export const AS_IS = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true } as const

/** Between two disks it is copied whole before anything is deleted. No link is followed either way. */
export async function moveFolder(from: string, to: string): Promise<void> {
  try {
    await rename(from, to)
  } catch (error) {
    if (systemCodeOf(error) !== 'EXDEV') throw error
    const partial = `${to}.${process.pid}.partial`
    try {
      await cp(from, partial, AS_IS)
      await rename(partial, to)
    } finally {
      await rm(partial, { recursive: true, force: true })
    }
    await rm(from, { recursive: true })
  }
}
