import { constants, copyFile, lstat, mkdir, readlink, symlink } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { fieldsOf, git, gitIfAny, LIMIT_MS } from './git.ts'
import { isWithin, realPathOf, statIfThere } from './paths.ts'

const INCLUDE_FILE = '.worktreeinclude'

/** Copies the ignored files that `.worktreeinclude` lists. Returns the time of the last copy, by the disk's own clock. */
export async function copyIncluded(source: string, worktree: string): Promise<number | undefined> {
  if (!(await statIfThere(join(source, INCLUDE_FILE)))) return undefined
  const options = { limitMs: LIMIT_MS.work }
  const listed = await git(
    source,
    ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDE_FILE}`],
    options,
  )
  const ignored = await gitIfAny(source, ['check-ignore', '-z', '--stdin'], { ...options, input: listed })

  let copiedAt: number | undefined
  for (const name of fieldsOf(ignored)) {
    const [from, to] = [join(source, name), join(worktree, name)]
    const stats = await statIfThere(from)
    // The branch may have its own file there, or a link where the source has a folder.
    if (!stats || (await statIfThere(to)) || !isWithin(await realPathOf(dirname(to)), worktree)) continue
    if (!stats.isFile() && !stats.isSymbolicLink()) continue
    await mkdir(dirname(to), { recursive: true })
    if (stats.isFile()) await copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE)
    else await symlink(await readlink(from), to)
    copiedAt = (await lstat(to)).ctimeMs
  }
  return copiedAt
}
