import { sep } from 'node:path'
import { rankOf } from '../../src-shared/names.ts'
import { selectConversations } from '../conversations/conversations.ts'
import { baseOf, partingOf } from '../worktrees/base.ts'
import { fieldsOf, git } from '../worktrees/git.ts'
import type { WorktreeRecord } from '../worktrees/record.ts'
import { panesIn, type OpenPanes } from './in-worktree.ts'
import type { Records } from './records.ts'

/** Those of the commits that its base lacks, oldest first. */
export async function messagesIn({ worktrees }: Records, record: WorktreeRecord): Promise<string[]> {
  const parting = await partingOf(record, baseOf(worktrees, record))
  if (!parting?.commits) return []
  const log = ['log', '--no-show-signature', '--no-merges', '--reverse', '-z', '--format=%B', `${parting.commit}..HEAD`]
  return fieldsOf(await git(record.path, [...log, '--'])).map((message) => message.trim())
}

/** The message of its only commit if that is all there is, else the best name of a conversation there, else its branch. */
export async function usualMessage(
  scope: OpenPanes & { records: Records },
  { path, branch, role, task }: WorktreeRecord,
  work: { messages: string[]; hasUncommitted: boolean },
): Promise<string> {
  const [only, ...others] = work.messages
  if (only && others.length === 0 && !work.hasUncommitted) return only
  const open = (await panesIn(scope, path)).flatMap(({ name, worktree }) => (worktree?.path === path && name) || [])
  const latest = 'listed AND (directory = ? OR instr(directory, ?) = 1) ORDER BY active_at DESC LIMIT 1'
  // The main checkout's past conversations were about other things.
  const past = role === 'linked' ? selectConversations(scope.records.store, latest, path, path + sep) : []
  const names = [...open, ...past.map(({ name }) => name)].filter(({ source }) => source !== 'directory')
  const [best] = names.toSorted((one, other) => rankOf(other.source) - rankOf(one.source))
  // In a comparison a name begins with its agent, which says nothing of the work.
  return (task?.comparison ? best?.text.replace(/^.+?: (?=.)/, '') : best?.text) ?? branch ?? 'Changes'
}
