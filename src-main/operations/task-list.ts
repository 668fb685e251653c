import { setTimeout as sleep } from 'node:timers/promises'
import { originOf, type GitScope } from '../worktrees/origin.ts'
import { TaskLister } from '../worktrees/task-list.ts'
import type { Operation } from './operation.ts'

/** Git writes the index before it moves the branch, and one change is told of several times. */
const SETTLE_MS = 250

/** By connection. */
const listers = new WeakMap<AbortSignal, TaskLister>()

export const taskList: Operation<'taskList', keyof GitScope | 'views'> = async (context, { cwd, after }) => {
  const { views, checkouts, records, signal } = context
  const repository = records.worktrees.at(cwd) ?? (await originOf(context, cwd))
  await context.environmentKnown
  await checkouts.repositories.follow(repository)

  const lister = listers.get(signal) ?? new TaskLister(context)
  listers.set(signal, lister)
  const news = Promise.withResolvers<void>()
  const wake = (): void => news.resolve()
  const onActivity = (gitDir: string): void => (gitDir === repository.gitDir ? wake() : undefined)
  // A window has one list open, so its next question ends the wait of its last.
  lister.onNews()
  lister.onNews = wake
  views.on('workspace', wake)
  checkouts.repositories.on('activity', onActivity)
  signal.addEventListener('abort', wake)
  try {
    const list = await lister.list(repository.gitDir)
    if (list.version !== after) return list
    signal.throwIfAborted()
    await news.promise
    await sleep(SETTLE_MS, undefined, { signal })
    return await lister.list(repository.gitDir)
  } finally {
    views.off('workspace', wake)
    checkouts.repositories.off('activity', onActivity)
    signal.removeEventListener('abort', wake)
  }
}
