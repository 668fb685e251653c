import { symlink } from 'node:fs/promises'
import { join } from 'node:path'
import { statIfThere } from '../system/paths.ts'
import { fieldsOf, gitIfAny, type GitOptions } from './git.ts'

/* git-crypt looks for its keys in a worktree's own git folder, and only the main checkout's has them. */

const KEYS = 'git-crypt'

/** Sends its filters to the repository's keys, for the checkout that is made before the worktree can have a link to them. */
export async function withSharedKeys(gitDir: string): Promise<Pick<GitOptions, 'config' | 'env'>> {
  if (!(await statIfThere(join(gitDir, KEYS)))) return {}
  const filters = await gitIfAny(gitDir, ['config', '-z', '--get-regexp', '^filter\\.git-crypt.*\\.(smudge|clean)$'])
  // Git ends each key with a line break.
  const config = fieldsOf(filters).map((entry) => entry.replace('\n', '=GIT_DIR="$CALLSIGN_KEYS_IN" '))
  return { config, env: { CALLSIGN_KEYS_IN: gitDir } }
}

/** By a link, so that `git-crypt lock` leaves no copy of a key behind. */
export async function shareKeys(gitDir: string, admin: string): Promise<void> {
  if (!(await statIfThere(join(gitDir, KEYS))) || (await statIfThere(join(admin, KEYS)))) return
  await symlink(join('..', '..', KEYS), join(admin, KEYS), 'junction')
}
