import { isOlder } from '../../src-shared/version-order.ts'
import { versionIn } from '../agents/version.ts'

/** The first whose `worktree list` says which worktrees are locked, and which have lost their folders. */
const LEAST_GIT = '2.31'

/** Why worktrees, or `what`, cannot be used with the git that printed this version. */
export function problemWithGit(
  printed: string,
  least: string = LEAST_GIT,
  what: string = 'Worktrees',
): string | undefined {
  const version = versionIn(printed)
  if (version === undefined || !isOlder(version, least)) return undefined
  return `${what} need git ${least} or later, and this is ${version}. Update git.`
}
