import { resolve } from 'node:path'
import { isFile } from '../system/paths.ts'
import { withHome } from '../system/programs.ts'
import type { Operation } from './operation.ts'

/** On Windows a look at such a path would log in to the machine that it names, and any program can print one. */
const NETWORK_PATH = /^[\\/]{2}/

export const findFiles: Operation<'findFiles', 'sessions' | 'targets'> = async ({ sessions, targets }, input) => {
  const pane = targets.pane(input.target)
  // An agent writes paths from its conversation's folder, which may not be where it was started.
  const cwd = pane.kind === 'shell' ? ((await sessions.get(pane.id).folder()) ?? pane.cwd) : pane.cwd
  const files = input.paths.map(async (path) => {
    const file = resolve(cwd, withHome(path))
    return !NETWORK_PATH.test(path) && (await isFile(file)) ? file : null
  })
  return { cwd, files: await Promise.all(files) }
}
