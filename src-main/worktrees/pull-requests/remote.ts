import { CallsignError } from '../../../src-shared/errors.ts'
import { gitAsUser } from '../as-user.ts'
import { commitOf, fieldsOf, git, gitIfAny } from '../git.ts'
import type { Origin } from '../repository.ts'

export interface Remote {
  name: string
  /** The user or organisation in its address. */
  owner?: string
  /** The repository has others, so this one may be a fork. */
  hasOthers: boolean
}

const setting = (folder: string, key: string): Promise<string | undefined> => gitIfAny(folder, ['config', '--get', key])

/** The branch of a remote that a local one follows. */
async function upstreamOf(folder: string, branch: string): Promise<{ remote: string; branch: string } | undefined> {
  const [remote, ref] = await Promise.all(['remote', 'merge'].map((key) => setting(folder, `branch.${branch}.${key}`)))
  return remote && remote !== '.' && ref ? { remote, branch: ref.replace(/^refs\/heads\//, '') } : undefined
}

/** As git chooses, except that a branch which only follows its base is not pushed to the base's remote for that. */
export async function remoteFor(folder: string, branch: string): Promise<Remote> {
  const names = fieldsOf(await git(folder, ['remote']), '\n')
  if (names.length === 0)
    throw new CallsignError('NOT_FOUND', 'This repository has no remote to push to. Add one with `git remote add`.')
  const upstream = await upstreamOf(folder, branch)
  const name =
    (await setting(folder, `branch.${branch}.pushRemote`)) ??
    (await setting(folder, 'remote.pushDefault')) ??
    (upstream?.branch === branch ? upstream.remote : undefined) ??
    names.find((other) => other === 'origin' || names.length === 1)
  if (name === undefined) {
    const remedy = 'Choose one with `git config remote.pushDefault NAME`.'
    throw new CallsignError('AMBIGUOUS', `It could be pushed to any of ${names.join(', ')}. ${remedy}`)
  }
  // `gh pr checkout` gives a branch an address in place of a remote's name.
  const url = names.includes(name) ? await git(folder, ['remote', 'get-url', '--push', '--', name]) : name
  return { name, owner: /([^/:]+)\/[^/]+\/?$/.exec(url)?.[1], hasOthers: names.some((other) => other !== name) }
}

/** Where the branch was on its remote when git last heard. Empty if only its config says that it has been there. */
export async function pushedTipOf(folder: string, branch: string): Promise<string | undefined> {
  const tips = await git(folder, ['for-each-ref', '--format=%(objectname)', `refs/remotes/*/${branch}`])
  return tips || ((await upstreamOf(folder, branch))?.branch === branch ? '' : undefined)
}

/** What a base is called on GitHub, and the ref that stands for it here. A tag or a commit is no such base. */
export async function remoteBaseOf(folder: string, base: string): Promise<{ name: string; ref?: string } | undefined> {
  if ((await commitOf(folder, `refs/heads/${base}`)) !== undefined) {
    const upstream = await upstreamOf(folder, base)
    // A task's branch may follow main, and is still a base of its own for one that is stacked on it.
    return { name: base, ref: upstream?.branch === base ? `refs/remotes/${upstream.remote}/${base}` : undefined }
  }
  const remote = fieldsOf(await git(folder, ['remote']), '\n').find((name) => base.startsWith(`${name}/`))
  if (remote !== undefined) return { name: base.slice(remote.length + 1), ref: `refs/remotes/${base}` }
  return (await commitOf(folder, base)) === undefined ? { name: base } : undefined
}

/** Never forced. Returns what git, its hooks and the remote printed. */
export async function push(folder: string, { name }: Remote, branch: string, origin: Origin): Promise<string> {
  const ref = `refs/heads/${branch}`
  // One who pushes to a fork and pulls from its parent has set that up, and keeps it.
  const upstream = await upstreamOf(folder, branch)
  const follow = upstream && upstream.remote !== name ? [] : ['--set-upstream']
  const args = ['push', ...follow, '--', name, `${ref}:${ref}`]
  return gitAsUser(origin, folder, args, { ifItFails: (output) => whyNotPushed(output, name, branch) })
}

function whyNotPushed(output: string, remote: string, branch: string): string {
  if (/^ ! \[rejected\]/m.test(output))
    return `${remote} has commits on ${branch} that this worktree lacks. Callsign never forces a push: pull them first, or force it yourself.`
  if (/^ ! \[remote rejected\]/m.test(output)) return `${remote} refused ${branch}.`
  // Git says this and no more when a hook has stopped it.
  if (/^error: failed to push some refs/m.test(output) && !/^(fatal:|error: (src refspec|RPC)| ! )/m.test(output))
    return "The repository's pre-push hook stopped the push."
  return `git could not push to ${remote}. ${/^(?:fatal|error): (.*)/m.exec(output)?.[1] ?? ''}`.trim()
}
