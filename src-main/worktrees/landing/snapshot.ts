import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { copyIndex } from '../checkout-files.ts'
import { git, LIMIT_MS, type GitOptions } from '../git.ts'

/** `work` gets the options that send git to an empty index of its own, and that file's path. */
export async function withScratchIndex<T>(work: (options: GitOptions, file: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'callsign-index-'))
  const file = join(folder, 'index')
  try {
    return await work(
      { env: { GIT_INDEX_FILE: file }, config: ['core.splitIndex=false'], limitMs: LIMIT_MS.work },
      file,
    )
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** The trees that a commit would have now, of what is staged and of everything. The index is left as it is. */
export function treesOf(checkout: string): Promise<{ staged: string; all: string }> {
  return withScratchIndex(async (options, file) => {
    await copyIndex(checkout, file)
    const staged = await git(checkout, ['write-tree'], options)
    await git(checkout, ['add', '--all'], options)
    return { staged, all: await git(checkout, ['write-tree'], options) }
  })
}

export function treeOf(folder: string, commit: string): Promise<string> {
  return git(folder, ['rev-parse', `${commit}^{tree}`])
}
