import { z } from 'zod'
import { gh, ghJson, type GhPlace } from './gh.ts'
import type { Found } from './find.ts'
import type { Remote } from './remote.ts'

/* Each value is joined to its flag, so that none is read as another flag. The description goes on stdin. */

/** A branch in a fork goes by its owner's name too. */
async function headOf(place: GhPlace, { owner, hasOthers }: Remote, branch: string): Promise<string> {
  if (!hasOthers || owner === undefined) return branch
  const schema = z.object({ owner: z.object({ login: z.string() }) })
  const target = await ghJson(place, ['repo', 'view', '--json=owner'], schema)
  return target.owner.login.toLowerCase() === owner.toLowerCase() ? branch : `${owner}:${branch}`
}

/** Returns its address. With `--head`, gh neither pushes nor forks. */
export async function createPullRequest(
  place: GhPlace,
  remote: Remote,
  wanted: { branch: string; base: string; title: string; body: string; draft?: boolean },
): Promise<string> {
  const { branch, base, title, body, draft } = wanted
  const flags = [`--head=${await headOf(place, remote, branch)}`, `--base=${base}`, `--title=${title}`, '--body-file=-']
  return (await gh(place, ['pr', 'create', ...flags, ...(draft ? ['--draft'] : [])], body)).trim()
}

/** Changes only what is given and differs. */
export async function editPullRequest(
  place: GhPlace,
  open: Found,
  { title = open.title, body = open.body, base = open.base }: Partial<Omit<Found, 'pullRequest'>>,
): Promise<void> {
  const flags = [
    title !== open.title && `--title=${title}`,
    body !== open.body && '--body-file=-',
    base !== open.base && `--base=${base}`,
  ].filter((flag) => flag !== false)
  if (flags.length > 0) await gh(place, ['pr', 'edit', open.pullRequest.url, ...flags], body)
}
