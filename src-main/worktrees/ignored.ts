import type { Stats } from 'node:fs'
import { readdir, readFile } from 'node:fs/promises'
import { basename, join, normalize } from 'node:path'
import { statIfThere } from '../system/paths.ts'
import type { WorktreeRecord } from './record.ts'

const MIB = 1024 * 1024
/** A folder is large past either limit. One that a tool fills is cheap to make again, so it gets there sooner. */
const LARGE = { made: { files: 200, bytes: MIB }, other: { files: 10_000, bytes: 100 * MIB } }

const MADE_BY_TOOLS = /^(node_modules|__pycache__|\.(next|nuxt|svelte-kit|turbo|parcel-cache|gradle|tox|dart_tool))$/
/** Cargo, pytest, mypy and others mark their caches with the first, and Python its environments with the second. */
const MARKS = ['CACHEDIR.TAG', 'pyvenv.cfg']

export interface Ignored {
  name: string
  /** It may be somebody's only copy of something. */
  isWork: boolean
  isLarge: boolean
  /** A known tool made it, and can make it again. */
  isMade?: boolean
  /** If it is no work and no tool's: all the files and links that it consists of. */
  copies?: string[]
}

export interface Originals {
  /** The main checkout. A file that is the same there is no loss. */
  project: string
  copied?: WorktreeRecord['copied']
}

async function isCopy(worktree: string, name: string, stats: Stats, { project, copied }: Originals): Promise<boolean> {
  // Removing a link leaves what it points to.
  if (!stats.isFile() || stats.ctimeMs === copied?.[normalize(name)] || basename(name) === '.DS_Store') return true
  const original = await statIfThere(join(project, name))
  if (!original?.isFile() || original.size !== stats.size || stats.size > LARGE.other.bytes) return false
  return (await readFile(join(project, name))).equals(await readFile(join(worktree, name)))
}

/** Breadth first, and never through a link. It stops as soon as the folder is known to be large. */
async function survey(
  worktree: string,
  name: string,
  limit: typeof LARGE.made,
): Promise<{ files: [string, Stats][]; isLarge: boolean; holdsRepository: boolean }> {
  const found = { files: [] as [string, Stats][], isLarge: false, holdsRepository: false }
  let bytes = 0
  const folders = [name]
  for (const folder of folders) {
    const names = await readdir(join(worktree, folder))
    found.holdsRepository ||= names.includes('.git')
    for (const child of found.isLarge ? [] : names.map((entry) => join(folder, entry))) {
      const stats = await statIfThere(join(worktree, child))
      if (stats?.isDirectory()) folders.push(child)
      else if (stats) found.files.push([child, stats])
      bytes += stats?.size ?? 0
      found.isLarge = bytes > limit.bytes || found.files.length > limit.files
      if (found.isLarge) break
    }
  }
  return found
}

/** Judges one entry of git's list of ignored files and folders. */
export async function judgeIgnored(worktree: string, name: string, originals: Originals): Promise<Ignored> {
  const path = join(worktree, name.replace(/\/$/, ''))
  const stats = await statIfThere(path)
  // A name that is not UTF-8 cannot be looked up.
  if (!stats) return { name, isWork: name.includes('\uFFFD'), isLarge: false }
  if (!stats.isDirectory()) {
    const isWork = !(await isCopy(worktree, name, stats, originals))
    return { name, isWork, isLarge: false, copies: isWork ? undefined : [name] }
  }

  const marks = await Promise.all(MARKS.map((mark) => statIfThere(join(path, mark))))
  const isMade = MADE_BY_TOOLS.test(basename(path)) || marks.some(Boolean)
  const { files, isLarge, holdsRepository } = await survey(worktree, name, isMade ? LARGE.made : LARGE.other)
  if (holdsRepository) return { name, isWork: true, isLarge: false }
  if (isMade || isLarge) return { name, isWork: !isMade, isLarge, isMade }
  for (const [file, own] of files)
    if (!(await isCopy(worktree, file, own, originals))) return { name, isWork: true, isLarge }
  return { name, isWork: false, isLarge, copies: files.map(([file]) => file) }
}
