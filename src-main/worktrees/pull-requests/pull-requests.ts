import pLimit from 'p-limit'
import { messageOf } from '../../../src-shared/errors.ts'
import type { Environment } from '../../system/environment.ts'
import type { WorktreeRecords } from '../table.ts'
import { findPullRequest, type Found } from './find.ts'
import { pushedTipOf, remoteFor } from './remote.ts'
import { AskingTimes, type Heard } from './asking-times.ts'

/** A list of thirty tasks must not start thirty programs at once. */
const AT_ONCE = 3

/** Keeps each worktree's pull request in its record, for as long as a window shows that worktree. */
export class PullRequests {
  readonly times = new AskingTimes((path, ifPushedSince) => this.#limit(() => this.#look(path, ifPushedSince)))
  readonly #records: WorktreeRecords
  readonly #environmentKnown: Promise<unknown>
  readonly #limit = pLimit(AT_ONCE)
  readonly #stopped = new AbortController()
  /** By path: the number of the last question, so that a slow answer does not replace a later one. */
  readonly #questions = new Map<string, number>()

  constructor(records: WorktreeRecords, environmentKnown: Promise<unknown>) {
    this.#records = records
    this.#environmentKnown = environmentKnown
  }

  /** Asks gh now, and saves what it says. */
  async ask(path: string, branch: string, callerEnv?: Environment): Promise<Found | undefined> {
    const { store, worktrees } = this.#records
    const question = (this.#questions.get(path) ?? 0) + 1
    this.#questions.set(path, question)
    const record = worktrees.at(path)
    const isWanted = (): boolean =>
      !this.#stopped.signal.aborted && this.#questions.get(path) === question && worktrees.at(path)?.branch === branch
    // Not in the worktree, which Windows could then not remove.
    const place = { cwd: record?.project ?? path, signal: this.#stopped.signal, callerEnv }
    try {
      const found = await findPullRequest(place, await remoteFor(path, branch), branch, record?.task)
      if (isWanted() && (found ?? record?.task?.pullRequest))
        store.transact(() => worktrees.amendTask(path, { pullRequest: found?.pullRequest }))
      return found
    } catch (error) {
      const last = isWanted() ? worktrees.at(path)?.task?.pullRequest : undefined
      if (last) store.transact(() => worktrees.amendTask(path, { pullRequest: { ...last, unknown: messageOf(error) } }))
      throw error
    }
  }

  close(): void {
    this.#stopped.abort()
    this.times.close()
  }

  /** A branch that was never pushed has no pull request, so GitHub hears nothing of it. */
  async #look(path: string, ifPushedSince: string | undefined): Promise<Heard> {
    await this.#environmentKnown
    this.#stopped.signal.throwIfAborted()
    const { role, state, branch, detached, task } = this.#records.worktrees.at(path) ?? {}
    if (role !== 'linked' || state !== 'present' || branch === undefined || detached) return { pushed: '' }
    const pushed = await pushedTipOf(path, branch)
    if ((pushed ?? task?.pullRequest) === undefined || (pushed ?? '') === ifPushedSince) return { pushed: pushed ?? '' }
    const found = await this.ask(path, branch).catch(() => undefined)
    const { checks } = found?.pullRequest ?? this.#records.worktrees.at(path)?.task?.pullRequest ?? {}
    return { pushed: pushed ?? '', isPending: (checks?.pending ?? 0) > 0 }
  }
}
