import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { expandPath } from '../system/files.ts'
import type { Operation } from './operation.ts'

const MAX_COMPLETIONS = 50

/** The folders that a half-typed path could go on to. The page may be on another machine, with no file dialog here. */
export const completeFolder: Operation<'completeFolder'> = async (_, { path }) => {
  const typedName = /[^\\/]*$/.exec(path)?.[0] ?? ''
  const parent = expandPath(path.slice(0, path.length - typedName.length))
  const entries = await readdir(parent, { withFileTypes: true }).catch(() => [])
  const matching = entries
    .filter(({ name }) => name.toLowerCase().startsWith(typedName.toLowerCase()))
    .filter(({ name }) => !name.startsWith('.') || typedName.startsWith('.'))
    .filter((entry) => entry.isDirectory() || entry.isSymbolicLink())
    .map(({ name }) => join(parent, name))
    .sort((a, b) => a.localeCompare(b))
    .slice(0, MAX_COMPLETIONS)
  const targets = await Promise.all(matching.map((folder) => stat(folder).catch(() => undefined)))
  return { folders: matching.filter((_folder, index) => targets[index]?.isDirectory()) }
}
