import { CallsignError } from '../../src-shared/errors.ts'
import { commitOf, fieldsOf, git, runGit } from './git.ts'

/** Git decides whether a name will do, but does not say why not. */
const RULES: [broken: RegExp, rule: string][] = [
  [/^$/, 'It is empty.'],
  [/^(HEAD|@)$/, 'That is its word for whatever is checked out.'],
  [/^-/, 'It cannot begin with "-".'],
  [/[\s\p{Cc}]/u, 'It cannot hold a space or a control character.'],
  [/\.\.|@\{|\/\/|[~^:?*[\\]/, 'It cannot hold "$&".'],
  [/^\//, 'It cannot begin with "/".'],
  [/[./]$/, 'It cannot end with "$&".'],
  [/(^|\/)\./, 'No part of it can begin with ".".'],
  [/\.lock(\/|$)/, 'No part of it can end with ".lock".'],
]

function ruleBrokenBy(name: string): string {
  for (const [broken, rule] of RULES) {
    const found = broken.exec(name)?.[0]
    if (found !== undefined) return rule.replace('$&', () => found)
  }
  return 'See `git help check-ref-format`.'
}

export async function requireBranchName(folder: string, name: string): Promise<void> {
  const { code, stdout } = await runGit(folder, ['check-ref-format', '--branch', name])
  // Git answers a shorthand such as `@{-1}` with the branch that it stands for.
  if (code === 0 && stdout === `${name}\n` && name !== '@') return
  throw new CallsignError('INVALID_BRANCH', `Git does not take "${name}" as a branch name. ${ruleBrokenBy(name)}`)
}

/** Git would make a branch called `origin/main` or `v1.0`, and from then on that name would mean two things. */
export async function refuseTakenName(folder: string, name: string): Promise<void> {
  const meanings = {
    [`refs/tags/${name}`]: 'a tag',
    [`refs/remotes/${name}`]: 'a remote branch',
    [`refs/remotes/${name}/HEAD`]: 'a remote',
    [`refs/${name}`]: 'a ref',
    ...(name.startsWith('refs/') && { [name]: 'a ref' }),
  }
  const refs = fieldsOf(await git(folder, ['for-each-ref', '--format=%(refname)', ...Object.keys(meanings)]), '\n')
  // Git shortens a hash to 7 digits or more. Fewer are more likely a ticket's number.
  const isCommit =
    /^([0-9a-f]{40}|[0-9a-f]{64}|(FETCH|ORIG|MERGE|REBASE|REVERT|CHERRY_PICK)_HEAD)$/.test(name) ||
    (/^[0-9a-f]{7,}$/.test(name) && (await commitOf(folder, name)) !== undefined)
  const meaning = refs.map((ref) => meanings[ref]).find(Boolean) ?? (isCommit ? 'a commit' : undefined)
  if (meaning === undefined) return
  const own = meaning === 'a remote branch' ? `Give "${name.slice(name.indexOf('/') + 1)}" to work on it, or` : 'Give'
  const remedy = `${own} a new branch's name, with "${name}" as its base.`
  throw new CallsignError('INVALID_BRANCH', `"${name}" names ${meaning}, which a new branch would hide. ${remedy}`)
}
