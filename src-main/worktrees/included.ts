import { constants, copyFile, lstat, mkdir, readlink, symlink } from 'node:fs/promises'
import { dirname, join, normalize } from 'node:path'
import { isFolder } from '../system/files.ts'
import { isWithin, realPathOf, statIfThere } from '../system/paths.ts'
import { fieldsOf, git, gitIfAny, LIMIT_MS } from './git.ts'
import type { WorktreeRecord } from './record.ts'

const INCLUDE_FILE = '.worktreeinclude'
/** Any further copies are judged by comparing them with the main checkout's. */
const MAX_REMEMBERED = 200

async function includedIn(source: string): Promise<string[]> {
  if (!(await statIfThere(join(source, INCLUDE_FILE)))) return []
  const options = { limitMs: LIMIT_MS.work }
  const listed = await git(
    source,
    ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDE_FILE}`],
    options,
  )
  return fieldsOf(await gitIfAny(source, ['check-ignore', '-z', '--stdin'], { ...options, input: listed }))
}

/**
 * Gives a worktree the ignored files that it lacks: those that `.worktreeinclude` lists, and those that its removal
 * dropped. Each comes from the checkout that it was made from, or else from the main one. Returns each copy's ctime.
 */
export async function copyIgnored({
  path: worktree,
  project,
  source = project,
  dropped = {},
}: Pick<WorktreeRecord, 'path' | 'project' | 'source' | 'dropped'>): Promise<WorktreeRecord['copied']> {
  const copied: [string, number][] = []
  const place = async (name: string, write: (to: string) => Promise<void>): Promise<void> => {
    const to = join(worktree, name)
    // The branch may have its own file there, or a link where the source has a folder.
    if ((await statIfThere(to)) || !isWithin(await realPathOf(dirname(to)), worktree)) return
    await mkdir(dirname(to), { recursive: true })
    await write(to)
    if (copied.length < MAX_REMEMBERED) copied.push([normalize(name), (await lstat(to)).ctimeMs])
  }

  for (const [name, target] of Object.entries(dropped))
    if (target !== null) await place(name, (to) => symlink(target, to))
  for (const checkout of new Set([source, project].filter(isFolder))) {
    for (const name of [...(await includedIn(checkout)), ...Object.keys(dropped)]) {
      const from = join(checkout, name)
      const stats = await statIfThere(from)
      if (stats?.isFile())
        await place(name, (to) => copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE))
      else if (stats?.isSymbolicLink()) await place(name, async (to) => symlink(await readlink(from), to))
    }
  }
  return copied.length === 0 ? undefined : Object.fromEntries(copied)
}
