import { createHash } from 'node:crypto'
import pLimit from 'p-limit'
import type { OutputOf } from '../../src-shared/contract/operations.ts'
import { baseOf } from './base.ts'
import { fieldsOf, git } from './git.ts'
import { isMerged } from './landing/merged.ts'
import type { GitScope } from './origin.ts'
import type { WorktreeRecord } from './record.ts'
import { savedIn } from './saved.ts'
import { costOfTask } from './task-cost.ts'

/** To tell whether a branch is merged can take a trial merge. */
const AT_ONCE = 3

const digestOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('base64url')

/** Lists tasks for one window. It runs git once for a list, and again only for a task whose branch or base has moved. */
export class TaskLister {
  /** Called when a task has been found to be merged, or no longer so, which a list does not wait for. */
  onNews: () => void = () => undefined
  readonly #scope: Pick<GitScope, 'records' | 'checkouts' | 'signal'>
  readonly #limit = pLimit(AT_ONCE)
  /** By path. `key` is all that the answer depends on. */
  readonly #answers = new Map<string, { key: string; merged: boolean }>()

  constructor(scope: Pick<GitScope, 'records' | 'checkouts' | 'signal'>) {
    this.#scope = scope
  }

  async list(gitDir: string): Promise<OutputOf<'taskList'>> {
    const { records, checkouts } = this.#scope
    const changing = (): string[] => records.worktrees.pending().map(({ path }) => path)
    const wasChanging = changing()
    const [refs, saved] = await Promise.all([
      git(gitDir, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/remotes']),
      savedIn(gitDir).catch(() => []),
    ])
    const tips = fieldsOf(refs, '\n')
    const all = records.worktrees.of(gitDir).filter(({ role }) => role !== 'bare')
    const gone = all.filter(({ state }) => state === 'gone')
    for (const { path } of gone) this.#answers.delete(path)
    const tasks = all
      .filter(({ state }) => state === 'present')
      .map((record) => ({
        ...(checkouts.describe(record.path).worktree ?? { path: record.path, branch: record.branch }),
        cost: costOfTask(records, record),
        merged: this.#lastAnswer(record, tips) || undefined,
      }))
    const doubled = [...wasChanging, ...changing()].filter((path) => tasks.some((task) => task.path === path))
    const savedIds = saved.flatMap(({ id, path }) => (doubled.includes(path) ? [] : id))
    const goneVersion = digestOf([gone, savedIds])
    return { version: digestOf([tasks, goneVersion]), goneVersion, savedIds, tasks }
  }

  #lastAnswer(record: WorktreeRecord, tips: string[]): boolean {
    const { records, checkouts, signal } = this.#scope
    const { path, branch, detached, task } = record
    const names = [branch, baseOf(records.worktrees, record)]
    const key = JSON.stringify([tips.filter((line) => names.some((name) => line.endsWith(`/${name}`))), detached, task])
    const last = this.#answers.get(path)
    if (last?.key === key) return last.merged
    const answer = { key, merged: last?.merged ?? false }
    this.#answers.set(path, answer)
    void this.#limit(async () => {
      if (this.#answers.get(path) !== answer || signal.aborted || checkouts.repositories.signal.aborted) return
      // One that is being removed gives no answer, and is then not called merged.
      const merged = await isMerged(records.worktrees, record).catch(() => false)
      if (merged === answer.merged) return
      answer.merged = merged
      this.onNews()
    })
    return answer.merged
  }
}
