import { readdir, rename, writeFile } from 'node:fs/promises'
import { join, relative, resolve } from 'node:path'
import { isWithin, statIfThere } from '../system/paths.ts'
import { git, gitIfAny } from './git.ts'

/** The repositories of a worktree's submodules, at any depth. They live in its git folder, checked out or not. */
export async function moduleFoldersOf(admin: string): Promise<string[]> {
  const found: string[] = []
  const folders = [join(admin, 'modules')]
  for (const folder of folders) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
    const isRepository = entries.some((entry) => entry.name === 'HEAD' && entry.isFile())
    if (isRepository) found.push(folder)
    const inner = entries.filter((entry) => entry.isDirectory() && (!isRepository || entry.name === 'modules'))
    folders.push(...inner.map(({ name }) => join(folder, name)))
  }
  return found
}

/** A submodule and its repository point at each other by path. This mends both ends, while the files are still aside. */
export async function relinkSubmodules(
  admin: string,
  paths: { former: string; aside: string; next: string },
): Promise<void> {
  for (const module of await moduleFoldersOf(admin)) {
    const setting = ['config', '--file', join(module, 'config'), 'core.worktree']
    const pointed = await gitIfAny(paths.aside, setting)
    if (pointed === undefined || !isWithin(resolve(module, pointed), paths.former)) continue
    const name = relative(paths.former, resolve(module, pointed))
    const [link, next] = [join(paths.aside, name, '.git'), join(paths.next, name)]
    await git(paths.aside, [...setting, relative(module, next).replaceAll('\\', '/')])
    if (!(await statIfThere(link))?.isFile()) continue
    // Git hides it, and Windows does not write over a hidden file.
    await writeFile(`${link}.new`, `gitdir: ${relative(next, module).replaceAll('\\', '/')}\n`)
    await rename(`${link}.new`, link)
  }
}
