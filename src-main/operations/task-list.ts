import { setTimeout as sleep } from 'node:timers/promises'
import { originOf, type GitScope } from '../worktrees/origin.ts'
import { listTasks, type MergedAnswers } from '../worktrees/task-list.ts'
import type { Operation } from './operation.ts'

/** Git writes the index before it moves the branch, and one change is told of several times. */
const SETTLE_MS = 250

/** By connection. A window has one list open, so its next question ends the wait of its last. */
const askers = new WeakMap<AbortSignal, { known: MergedAnswers; wake: () => void }>()

export const taskList: Operation<'taskList', keyof GitScope | 'views'> = async (context, { cwd, after }) => {
  const { views, checkouts, records, signal } = context
  const { promise: news, resolve: wake } = Promise.withResolvers<void>()
  const last = askers.get(signal)
  const known = (after === undefined ? undefined : last?.known) ?? new Map()
  last?.wake()
  askers.set(signal, { known, wake })

  const repository = (after === undefined ? undefined : records.worktrees.at(cwd)) ?? (await originOf(context, cwd))
  if (after === undefined) await checkouts.repositories.refresh(repository).catch(() => undefined)
  const onActivity = (gitDir: string): void => (gitDir === repository.gitDir ? wake() : undefined)
  const onNews = (): void => wake()
  views.on('workspace', onNews)
  checkouts.repositories.on('activity', onActivity)
  signal.addEventListener('abort', onNews)
  try {
    const list = await listTasks(context, repository.gitDir, known)
    if (list.version !== after) return list
    signal.throwIfAborted()
    await news
    await sleep(SETTLE_MS, undefined, { signal })
    return await listTasks(context, repository.gitDir, known)
  } finally {
    views.off('workspace', onNews)
    checkouts.repositories.off('activity', onActivity)
    signal.removeEventListener('abort', onNews)
  }
}
