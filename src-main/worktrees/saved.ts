import { cp, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { systemCodeOf } from '../../src-shared/errors.ts'
import { parseJson } from '../../src-shared/json.ts'
import { isMissing, namesIn } from '../system/files.ts'
import { git } from './git.ts'
import type { Discarding } from './pending.ts'
import type { WorktreeRecords } from './table.ts'

/*
 * What a removal saves lies in the repository's own git folder, so that it travels with the commits that it needs:
 *   about.json   where it was, and on what
 *   files/       the worktree's folder, less what git can write again
 *   git/         its HEAD, index and log, and its submodules' repositories
 *   recoverable  the names of the files that were left out
 *   lacked       those of them that a restore has begun to write
 */

const about = z.object({
  path: z.string(),
  branch: z.string().optional(),
  detached: z.boolean(),
  head: z.string().optional(),
  savedAt: z.string(),
  /** In place of files/, for a worktree on another disk: a copy would lose what is written meanwhile. */
  filesAt: z.string().optional(),
  /** Folders that a tool made, such as node_modules, are not among the files. */
  needsSetup: z.boolean().optional(),
})
export type About = z.infer<typeof about>

export interface Saved extends About {
  id: string
}

export function savedPaths(
  gitDir: string,
  id: string,
): Record<'folder' | 'about' | 'files' | 'admin' | 'recoverable' | 'lacked' | 'ref', string> {
  const folder = join(gitDir, 'callsign-removed', id)
  return {
    folder,
    about: join(folder, 'about.json'),
    files: join(folder, 'files'),
    admin: join(folder, 'git'),
    recoverable: join(folder, 'recoverable'),
    lacked: join(folder, 'lacked'),
    ref: `refs/callsign/removed/${id}`,
  }
}

export async function readSaved(gitDir: string, id: string): Promise<Saved | undefined> {
  const text = await readFile(savedPaths(gitDir, id).about, 'utf8').catch((error: unknown) =>
    isMissing(error) ? '' : Promise.reject(error),
  )
  const { data } = about.safeParse(parseJson(text))
  return data && { ...data, id }
}

/** Oldest first. */
export async function savedIn(gitDir: string): Promise<Saved[]> {
  const ids = (await namesIn(savedPaths(gitDir, '').folder)).sort()
  const all = await Promise.all(ids.map((id) => readSaved(gitDir, id).catch(() => undefined)))
  return all.filter((saved) => saved !== undefined)
}

/** In a worktree's own git folder, to tell it after a crash from one that the user has made in its place. */
export const MARK = 'callsign-save'

export function mark(admin: string, id: string): Promise<void> {
  return writeFile(join(admin, MARK), id, { flush: true })
}

export async function isMarked(admin: string, id: string): Promise<boolean> {
  return (await readFile(join(admin, MARK), 'utf8').catch(() => undefined)) === id
}

/** This is the last step of whatever change is pending on that worktree. */
export async function discardSaved(
  { store, worktrees }: WorktreeRecords,
  saved: Omit<Discarding, 'kind'>,
): Promise<void> {
  const { gitDir, project, path, savedId, filesAt } = saved
  const discarding: Discarding = { kind: 'discard', gitDir, project, path, savedId, filesAt }
  const { folder, about: manifest, ref } = savedPaths(gitDir, savedId)
  store.transact(() => worktrees.begin(discarding))
  await rm(manifest, { force: true })
  if (filesAt !== undefined) await rm(filesAt, { recursive: true, force: true })
  await rm(folder, { recursive: true, force: true })
  await git(gitDir, ['update-ref', '-d', ref])
  store.transact(() => worktrees.end(discarding))
}

export const AS_IS = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true } as const

export function partialOf(path: string): string {
  return `${path}.callsign-partial`
}

/** Between two disks it is copied whole before anything is deleted. No link is followed either way. */
export async function moveFolder(from: string, to: string): Promise<void> {
  try {
    await rename(from, to)
  } catch (error) {
    if (systemCodeOf(error) !== 'EXDEV') throw error
    const partial = partialOf(to)
    try {
      await cp(from, partial, AS_IS)
      await rename(partial, to)
    } finally {
      await rm(partial, { recursive: true, force: true })
    }
    await rm(from, { recursive: true })
  }
}
