import { CallsignError } from '../../src-shared/errors.ts'
import { releaseCommits } from '../worktrees/landing/branch.ts'
import { matcherFor, originOf, type GitScope } from '../worktrees/origin.ts'
import { retire } from '../worktrees/remove.ts'
import { discardSaved, savedIn } from '../worktrees/saved.ts'
import type { Operation } from './operation.ts'

/** Takes a worktree that has gone off the list. With `force` that deletes its saved work, or with `savedId` one save of it. */
export const worktreeForget: Operation<'worktreeForget', keyof GitScope> = async (
  context,
  { cwd, branch: name, force, savedId },
) => {
  const { store, worktrees } = context.records
  const [origin, isMeant] = [await originOf(context, cwd), await matcherFor(name, cwd)]
  return context.checkouts.repositories.withLock(origin, async (observed) => {
    const records = worktrees.of(origin.gitDir).filter(isMeant)
    const gone = records.filter(({ state, isForgotten }) => state === 'gone' && !isForgotten)
    // What git still has of a deleted folder becomes saved work, and is then asked about like any other.
    for (const found of observed.filter(({ path }) => gone.some((record) => record.path === path))) {
      await retire(context.records, origin, found, { force: true })
    }
    const saves = (await savedIn(origin.gitDir)).filter((saved) => isMeant(saved) && saved.id === (savedId ?? saved.id))
    if (saves.length + gone.length === 0) {
      const message = records.some(({ state }) => state === 'present')
        ? `The worktree "${name}" has not gone. \`callsign worktree remove\` removes it.`
        : `No worktree "${name}" has gone. See \`callsign worktree list\`.`
      throw new CallsignError('NOT_FOUND', message)
    }
    if (saves.length > 0 && !force) {
      const message = `The worktree "${name}" has saved work. \`callsign worktree restore\` brings it back, and --force deletes it for good.`
      throw new CallsignError('WOULD_LOSE_WORK', message)
    }
    for (const { id, path, filesAt } of saves)
      await discardSaved(context.records, { ...origin, path, savedId: id, filesAt })
    for (const { task } of gone) if (task?.landed) await releaseCommits(origin.gitDir, task.landed)
    store.transact(() => {
      for (const { path } of gone) worktrees.amend(path, { isForgotten: true })
    })
    return { paths: [...new Set([...gone, ...saves].map(({ path }) => path))], deletedSaves: saves.length }
  })
}
