import { CallsignError } from '../../../src-shared/errors.ts'
import { partingOf } from '../base.ts'
import { commitOf, fieldsOf, git } from '../git.ts'
import type { WorktreeRecord } from '../record.ts'

/** Where GitHub looks for one, in its order. */
const TEMPLATE_FOLDERS = ['.github/', '', 'docs/']

export function requireBranch({ path, role, branch, detached }: WorktreeRecord): string {
  if (role !== 'linked')
    throw new CallsignError('UNSUPPORTED', `${path} is the repository's main checkout, and has no base.`)
  if (branch === undefined || detached)
    throw new CallsignError('INVALID_BRANCH', `${path} is on no branch, as during a rebase. See \`git status\` there.`)
  return branch
}

async function templateIn(checkout: string): Promise<string | undefined> {
  const folders = TEMPLATE_FOLDERS.map((folder) => `./${folder}`)
  const names = fieldsOf(await git(checkout, ['ls-tree', '-z', '--name-only', 'HEAD', '--', ...folders]))
  const [name] = TEMPLATE_FOLDERS.flatMap((folder) =>
    names.filter((other) => other.toLowerCase() === `${folder}pull_request_template.md`),
  )
  const text = name && (await git(checkout, ['cat-file', 'blob', `HEAD:${name}`]))
  return text?.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')
}

/** From the message that a squash would have, and those of its commits. The repository's template comes before those. */
export async function suggestedText(
  checkout: string,
  message: string,
  messages: string[],
): Promise<{ title: string; body: string }> {
  const [title = '', ...rest] = message.split('\n')
  const subjects = messages.map((other) => `- ${other.split('\n', 1).join()}`).join('\n')
  const isOnlyCommit = messages.length === 1 && messages[0] === message
  return { title, body: (await templateIn(checkout)) ?? (isOnlyCommit ? rest.join('\n').trim() : subjects) }
}

/** Those that the branch has from its base, and that the base's branch on the remote lacks. */
export async function unpushedIn(record: WorktreeRecord, base: string, remoteRef: string | undefined): Promise<number> {
  const [parting, pushed] = [await partingOf(record, base), remoteRef && (await commitOf(record.path, remoteRef))]
  return parting && pushed ? Number(await git(record.path, ['rev-list', '--count', `${pushed}..${parting.commit}`])) : 0
}
