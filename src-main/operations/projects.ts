import { branchesIn } from '../conversations/history/listing.ts'
import { periodOf } from '../conversations/history/periods.ts'
import type { Operation } from './operation.ts'

export const projects: Operation<'projects', 'history' | 'records'> = async ({ history, records }, input) => {
  const { project, agent, branch, closed, withBranches } = input
  return {
    projects: await history.projects({ project, agent, branch, closed, ...periodOf(input) }),
    branches: withBranches ? branchesIn(records.store) : undefined,
  }
}
