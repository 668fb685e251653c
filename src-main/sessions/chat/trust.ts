import { toFailure } from '../../../src-shared/errors.ts'
import type { AgentKind } from '../../../src-shared/kinds.ts'
import type { Records } from '../../panes/records.ts'
import type { Environment } from '../../system/environment.ts'
import { isWithin, realPathOf, upwardsFrom } from '../../system/paths.ts'
import { locate } from '../../worktrees/repository.ts'
import { chatOf } from '../launch/chat-plan.ts'

/**
 * The folder to ask about, unless the user has trusted it in the agent or in a chat. The agents' chat protocols skip the
 * question that their terminals ask, and would run the folder's hooks. As there, a repository's trust covers its
 * worktrees, and a folder's covers those below it that are in no other repository.
 */
export async function untrustedFolder(
  { trustedFolders }: Records,
  agent: AgentKind,
  cwd: string,
  env: Environment,
): Promise<string | undefined> {
  const chat = chatOf(agent)
  if (!chat.trustedFolders) return undefined
  const [folder, own] = [await realPathOf(cwd), trustedFolders.of(agent)]
  const trusted = [...own, ...chat.trustedFolders(env)]
  const isTrusted = (path: string): boolean => trusted.some((one) => isWithin(one, path) && isWithin(path, one))
  if (isTrusted(folder)) return undefined
  const repository = await locate(folder).catch((error: unknown) =>
    // With no answer from git, nothing above the folder is known to speak for it.
    toFailure(error).code === 'NOT_A_REPOSITORY' ? undefined : { project: folder, checkout: folder },
  )
  const { project = folder, checkout } = repository ?? {}
  const above = [...upwardsFrom(folder)].filter((path) => !repository || isWithin(path, checkout ?? folder))
  return [project, ...above].some(isTrusted) ? undefined : project
}
