import { constants, copyFile, lstat, mkdir, readlink, symlink } from 'node:fs/promises'
import { dirname, join, normalize } from 'node:path'
import { fieldsOf, git, gitIfAny, LIMIT_MS } from './git.ts'
import { isWithin, realPathOf, statIfThere } from './paths.ts'
import type { WorktreeRecord } from './table.ts'

const INCLUDE_FILE = '.worktreeinclude'
/** Any further copies are judged by comparing them with the main checkout's. */
const MAX_REMEMBERED = 200

/** Copies the ignored files that `.worktreeinclude` lists. Returns each copy's ctime. */
export async function copyIncluded(source: string, worktree: string): Promise<WorktreeRecord['copied']> {
  if (!(await statIfThere(join(source, INCLUDE_FILE)))) return undefined
  const options = { limitMs: LIMIT_MS.work }
  const listed = await git(
    source,
    ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDE_FILE}`],
    options,
  )
  const ignored = await gitIfAny(source, ['check-ignore', '-z', '--stdin'], { ...options, input: listed })

  const copied: [string, number][] = []
  for (const name of fieldsOf(ignored)) {
    const [from, to] = [join(source, name), join(worktree, name)]
    const stats = await statIfThere(from)
    // The branch may have its own file there, or a link where the source has a folder.
    if (!stats || (await statIfThere(to)) || !isWithin(await realPathOf(dirname(to)), worktree)) continue
    if (!stats.isFile() && !stats.isSymbolicLink()) continue
    await mkdir(dirname(to), { recursive: true })
    if (stats.isFile()) await copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE)
    else await symlink(await readlink(from), to)
    if (copied.length < MAX_REMEMBERED) copied.push([normalize(name), (await lstat(to)).ctimeMs])
  }
  return Object.fromEntries(copied)
}
