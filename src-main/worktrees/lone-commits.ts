import { join, relative } from 'node:path'
import { commitOf, fieldsOf, git, type Place } from './git.ts'
import { moduleFoldersOf } from './submodules.ts'

const LOG = ['log', '--no-show-signature']
const MAKES_A_COMMIT = /^\w+ (commit|cherry-pick|revert|merge|am)\b/

async function reachedOnlyBy(place: Place, revisions: string[]): Promise<string[]> {
  const args = [
    ...LOG,
    '--format=%H %s',
    '--stdin',
    '--glob=refs/worktree',
    '--not',
    '--branches',
    '--tags',
    '--remotes',
    '--',
  ]
  return fieldsOf(await git(place, args, { input: revisions.map((name) => `${name}\n`).join('') }), '\n')
}

/** As `hash subject`: the commits that were made here on no branch, those that HEAD has since left included. */
export async function loneCommitsOf(place: Place): Promise<string[]> {
  if ((await commitOf(place, 'HEAD')) === undefined) return []
  const log = fieldsOf(await git(place, [...LOG, '--walk-reflogs', '--format=%H %gs', 'HEAD', '--']), '\n')
  // What was amended, or was once on a branch that has since been rebased or reset, was given up on purpose.
  const made = log.filter((entry, index) => MAKES_A_COMMIT.test(entry) && !log[index - 1]?.includes(' commit (amend)'))
  const onceOnBranches =
    made.length === 0 ? '' : await git(place, [...LOG, '--walk-reflogs', '--format=^%H', '--branches', '--'])
  const left = [...made.map((entry) => entry.slice(0, entry.indexOf(' '))), ...fieldsOf(onceOnBranches, '\n')]
  return [
    ...new Set([
      ...(await reachedOnlyBy(place, ['HEAD'])),
      ...(made.length === 0 ? [] : await reachedOnlyBy(place, left)),
    ]),
  ]
}

/** A submodule's repository lives and dies with the worktree, so whatever it has not pushed is at risk. */
export async function unpushedInSubmodules(admin: string): Promise<string[]> {
  const found: string[] = []
  for (const module of await moduleFoldersOf(admin)) {
    const log = await git({ gitDir: module, workTree: module }, [
      ...LOG,
      '--format=%h %s',
      '--all',
      '--not',
      '--remotes',
      '--',
    ])
    found.push(...fieldsOf(log, '\n').map((commit) => `${relative(join(admin, 'modules'), module)}: ${commit}`))
  }
  return found
}
