import { homedir } from 'node:os'
import { messageOf } from '../../src-shared/errors.ts'
import { PANE_KINDS } from '../../src-shared/kinds.ts'
import { findProgramFor } from '../sessions/launch/launch-plan.ts'
import { otherAgents } from '../sessions/launch/other-agents.ts'
import { userEnvironment } from '../system/environment.ts'
import { isFolder } from '../system/files.ts'
import type { Operation } from './operation.ts'

export const launchOptions: Operation<'launchOptions'> = ({ recentFolders, settings, worktrees }) => {
  const values = settings.read()
  const env = userEnvironment(process.env)
  const kinds = PANE_KINDS.map((kind) => {
    try {
      findProgramFor(values, kind, homedir(), env)
      return { kind }
    } catch (error) {
      return { kind, problem: messageOf(error) }
    }
  })
  const others = otherAgents(values, env).map(({ name, label, problem }) => ({ name, label, problem }))
  return { kinds, others, folders: recentFolders.all(), projects: worktrees.projects().filter(isFolder) }
}
