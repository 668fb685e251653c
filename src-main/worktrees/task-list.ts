import { createHash } from 'node:crypto'
import pLimit from 'p-limit'
import type { OutputOf } from '../../src-shared/contract/operations.ts'
import { baseOf } from './base.ts'
import { fieldsOf, git } from './git.ts'
import { isMerged } from './landing/merged.ts'
import type { GitScope } from './origin.ts'
import type { WorktreeRecord } from './record.ts'
import { savedIn } from './saved.ts'

/** To tell whether a branch is merged can take a trial merge. */
const AT_ONCE = 4

/** By path. `key` is all that the answer depends on. */
export type MergedAnswers = Map<string, { key: string; merged: boolean }>

const digestOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('base64url')

/** With `known` from the last time, it runs git once, and again only for the tasks whose branch or base has moved. */
export async function listTasks(
  { records: { worktrees }, checkouts }: Pick<GitScope, 'records' | 'checkouts'>,
  gitDir: string,
  known: MergedAnswers,
): Promise<OutputOf<'taskList'>> {
  const [refs, saved] = await Promise.all([
    git(gitDir, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/remotes']),
    savedIn(gitDir).catch(() => []),
  ])
  const tips = fieldsOf(refs, '\n')
  const mergedOf = async (record: WorktreeRecord): Promise<true | undefined> => {
    const names = [record.branch, baseOf(worktrees, record)]
    const own = tips.filter((line) => names.some((name) => line.endsWith(`/${name}`)))
    const key = JSON.stringify([own, record.detached, record.task])
    if (known.get(record.path)?.key !== key) known.set(record.path, { key, merged: await isMerged(worktrees, record) })
    return known.get(record.path)?.merged || undefined
  }

  const records = worktrees.of(gitDir).filter(({ role }) => role !== 'bare')
  const present = records.filter(({ state }) => state === 'present')
  // One that is being removed gives no answer, and is then not called merged.
  const merged = await pLimit(AT_ONCE).map(present, (record) => mergedOf(record).catch(() => undefined))
  const tasks = present.map((record, index) => ({
    ...(checkouts.describe(record.path).worktree ?? { path: record.path, branch: record.branch }),
    merged: merged[index],
  }))
  const goneVersion = digestOf([records.filter(({ state }) => state === 'gone'), saved.map(({ id }) => id)])
  return { version: digestOf([tasks, goneVersion]), goneVersion, tasks }
}
