import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { statIfThere } from '../../system/paths.ts'
import { removeFile } from '../checkout-files.ts'
import { fieldsOf, git, LIMIT_MS, runGit } from '../git.ts'
import { SUBMODULE_MODE } from '../status.ts'
import { differencesOf, type Difference } from './differences.ts'
import { withScratchIndex } from './snapshot.ts'

const WORK = { limitMs: LIMIT_MS.work }

const asInput = (paths: string[]): string => paths.map((path) => `${path}\0`).join('')

/** Those whose file on disk is their `to` side, whole. */
function arrivedIn(checkout: string, differences: Difference[]): Promise<Set<string>> {
  return withScratchIndex(async (options) => {
    const coming = differences.filter(({ isDeleted, mode }) => !isDeleted && mode !== SUBMODULE_MODE)
    const input = asInput(coming.map(({ mode, blob, path }) => `${mode} ${blob}\t${path}`))
    await git(checkout, ['update-index', '-z', '--index-info'], { ...options, input })
    await runGit(checkout, ['update-index', '-q', '--refresh'], options)
    const differing = new Set(fieldsOf(await git(checkout, ['diff-files', '--name-only', '-z'], options)))
    return new Set(coming.map(({ path }) => path).filter((path) => !differing.has(path)))
  })
}

/** Whether git was cut off while it wrote this file. */
async function isBegun(checkout: string, { path, blob, isDeleted }: Difference): Promise<boolean> {
  if (isDeleted || !(await statIfThere(join(checkout, path)))?.isFile()) return false
  const whole = await git(checkout, ['cat-file', '--filters', `--path=${path}`, blob], WORK)
  return whole.startsWith((await readFile(join(checkout, path), 'utf8')).replace(/\uFFFD$/, ''))
}

/**
 * Undoes as much as git had done of a move of the checkout from one commit to another, with its branch still at the first.
 * A file that is neither side's is the user's, and stays.
 */
export async function takeBack(checkout: string, from: string, to: string): Promise<void> {
  const differences = await differencesOf(checkout, from, to)
  const unlikeTo = await git(checkout, ['diff-index', '--cached', '--name-only', '--no-renames', '-z', to, '--'], WORK)
  const notStaged = new Set(fieldsOf(unlikeTo))
  const staged = differences.map(({ path }) => path).filter((path) => !notStaged.has(path))
  const forPaths = (args: string[], paths: string[]): Promise<string> | undefined =>
    paths.length === 0
      ? undefined
      : git(checkout, args, { ...WORK, input: asInput(paths), env: { GIT_LITERAL_PATHSPECS: '1' } })
  await forPaths(['reset', '--quiet', from, '--pathspec-from-file=-', '--pathspec-file-nul'], staged)

  const arrived = await arrivedIn(checkout, differences)
  const untouched = await arrivedIn(checkout, await differencesOf(checkout, to, from))
  for (const difference of differences.filter(({ path }) => !untouched.has(path))) {
    const { path } = difference
    if (arrived.has(path) || (await isBegun(checkout, difference))) await removeFile(checkout, path)
  }
  // Git knows which of them a sparse checkout is meant to lack.
  const lacked = new Set(fieldsOf(await git(checkout, ['ls-files', '--deleted', '-z'], WORK)))
  const missing = differences.map(({ path }) => path).filter((path) => lacked.has(path))
  await forPaths(['checkout-index', '-z', '--stdin'], missing)
}
