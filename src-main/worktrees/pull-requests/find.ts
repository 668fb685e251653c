import { z } from 'zod'
import type { PullRequest } from '../../../src-shared/contract/pull-request.ts'
import { commitOf, contains } from '../git.ts'
import type { Task } from '../record.ts'
import { check, summarise } from './checks.ts'
import { ghJson, type GhPlace } from './gh.ts'
import type { Remote } from './remote.ts'

const listed = z.object({
  number: z.number(),
  url: z.url({ protocol: /^https?$/ }),
  title: z.string(),
  body: z.string(),
  state: z.enum(['OPEN', 'MERGED', 'CLOSED']),
  isDraft: z.boolean(),
  baseRefName: z.string(),
  headRefOid: z.string().regex(/^[\da-f]+$/),
  headRepositoryOwner: z.object({ login: z.string().optional() }).nullable(),
  isCrossRepository: z.boolean(),
  statusCheckRollup: z.array(check).nullable(),
})
type Listed = z.infer<typeof listed>

export interface Found {
  pullRequest: PullRequest
  title: string
  body: string
  base: string
}

/** A branch's open pull request, or else the last one that this task had. */
export async function findPullRequest(
  place: GhPlace,
  { owner, hasOthers }: Remote,
  branch: string,
  task: Task = {},
): Promise<Found | undefined> {
  const args = ['pr', 'list', `--head=${branch}`, '--state=all', `--json=${Object.keys(listed.shape).join(',')}`]
  // A stranger's fork can have a branch of the same name. An address can be out of date, after a change of owner.
  const own = (await ghJson(place, args, z.array(listed)))
    .filter(
      ({ headRepositoryOwner: from, isCrossRepository }) =>
        from?.login?.toLowerCase() === owner?.toLowerCase() || (!hasOthers && !isCrossRepository),
    )
    .sort((one, other) => Number(other.state === 'OPEN') - Number(one.state === 'OPEN') || other.number - one.number)
  for (const one of own) {
    if (one.state === 'OPEN' || one.url === task.pullRequest?.url || (await isOfTask(place.cwd, one, branch, task)))
      return describe(one)
  }
  return undefined
}

/** An earlier task may have had the same branch name. */
async function isOfTask(folder: string, { headRefOid }: Listed, branch: string, { beganAt }: Task): Promise<boolean> {
  const isIn = (tip: string): Promise<boolean> => contains(folder, tip, headRefOid)
  if ((await commitOf(folder, headRefOid)) === undefined || !(await isIn(`refs/heads/${branch}`))) return false
  return beganAt === undefined || (await commitOf(folder, beganAt)) === undefined || !(await isIn(beganAt))
}

function describe({ number, url, state, isDraft, title, body, ...rest }: Listed): Found {
  const states = { OPEN: isDraft ? 'draft' : 'open', MERGED: 'merged', CLOSED: 'closed' } as const
  const checks = state === 'OPEN' ? summarise(rest.statusCheckRollup ?? []) : undefined
  const pullRequest = { number, url, state: states[state], head: rest.headRefOid, checks }
  return { pullRequest, title, body, base: rest.baseRefName }
}
