import { homedir } from 'node:os'
import { messageOf } from '../../src-shared/errors.ts'
import { PANE_KINDS } from '../../src-shared/kinds.ts'
import { contentOf, findProgramFor, otherAgents } from '../sessions/launch/programs.ts'
import { userEnvironment } from '../system/environment.ts'
import { isFolder } from '../system/files.ts'
import type { Operation } from './operation.ts'

export const launchOptions: Operation<'launchOptions', 'records' | 'settings' | 'environmentKnown'> = async ({
  records,
  settings,
  environmentKnown,
}) => {
  await environmentKnown
  const values = settings.read()
  const env = userEnvironment(process.env)
  const kinds = PANE_KINDS.map((kind) => {
    try {
      findProgramFor(values, contentOf(kind, [], env), homedir(), env)
      return { kind }
    } catch (error) {
      return { kind, problem: messageOf(error) }
    }
  })
  const others = otherAgents(values, env).map(({ name, label, problem }) => ({ name, label, problem }))
  return {
    kinds,
    others,
    folders: records.recentFolders.all(),
    projects: records.worktrees.projects().filter(isFolder),
  }
}
