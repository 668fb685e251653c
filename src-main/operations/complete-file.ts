import fuzzysort from 'fuzzysort'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { fieldsOf, git } from '../worktrees/git.ts'
import type { Operation } from './operation.ts'

const MAX_COMPLETIONS = 30
/** Outside a repository the folder may be a whole home directory. */
const WALK_LIMITS = { files: 10_000, folders: 1000 }
/** Paths matched at a stretch, on the thread that also routes every pane's keys. */
const BATCH = 2000

/** The nearest first, so that a limit costs only the deepest. */
async function walk(root: string): Promise<string[]> {
  const [files, folders]: [string[], string[]] = [[], ['']]
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      if (files.length === WALK_LIMITS.files) return files
      if (!entry.isDirectory()) files.push(folder + entry.name)
      else if (folders.length < WALK_LIMITS.folders && !/^(\.|node_modules$)/.test(entry.name))
        folders.push(`${folder}${entry.name}/`)
    }
  }
  return files
}

async function filesIn(folder: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard']
  const listed = fieldsOf(await git(folder, args).catch(() => undefined))
  // Git also lists nothing in a folder that it ignores. It lists a file in conflict several times.
  return listed.length > 0 ? [...new Set(listed)] : walk(folder)
}

export const completeFile: Operation<'completeFile', 'targets'> = async ({ targets }, { target, query }) => {
  const files = await filesIn(targets.pane(target).cwd)
  if (query.trim() === '') return { paths: files.slice(0, MAX_COMPLETIONS) }
  let paths: string[] = []
  for (let start = 0; start < files.length; start += BATCH) {
    const rivals = [...paths, ...files.slice(start, start + BATCH)]
    paths = fuzzysort.go(query, rivals, { limit: MAX_COMPLETIONS, threshold: 0 }).map((result) => result.target)
    // It would keep every path that it has ever seen.
    fuzzysort.cleanup()
    await setImmediate()
  }
  return { paths }
}
