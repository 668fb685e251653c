import { CallsignError } from '../../src-shared/errors.ts'
import { hasEnded, type Pane } from '../../src-shared/model.ts'
import type { Loss, Removal } from '../../src-shared/worktrees.ts'
import { isWithin, realPathOf } from '../system/paths.ts'
import { lockHolder } from '../worktrees/locks.ts'
import { matcherFor, originOf, type GitScope } from '../worktrees/origin.ts'
import { reconcile, type Observed } from '../worktrees/reconcile.ts'
import { assess, discardedOf, listingOf, retire, wouldLose } from '../worktrees/remove.ts'
import type { Repository } from '../worktrees/repository.ts'
import type { WorktreeRecords } from '../worktrees/table.ts'
import type { Needs, Operation } from './operation.ts'

export const worktreeRemove: Operation<'worktreeRemove', keyof GitScope | 'sessions' | 'views'> = async (
  context,
  { cwd, branch: name, force = false, dryRun, agreed },
) => {
  const [origin, isMeant] = [await originOf(context, cwd), await matcherFor(name, cwd)]
  return context.checkouts.repositories.withLock(origin, async (observed) => {
    const lastBranchOf = ({ path, branch }: Observed): string | undefined =>
      branch ?? context.records.worktrees.at(path)?.branch
    const surest = observed.toSorted(
      (one, other) => Number(other.presence === 'present') - Number(one.presence === 'present'),
    )
    const found =
      surest.find(({ branch }) => branch === name) ??
      surest.find((other) => !other.isMain && isMeant({ ...other, branch: lastBranchOf(other) })) ??
      surest.find(isMeant)
    if (!found) throw new CallsignError('NOT_FOUND', `There is no worktree "${name}". See \`callsign worktree list\`.`)

    const panes = found.presence === 'present' ? await panesIn(context, found.path) : []
    refuseOutright(context.records, found, observed, panes)
    const running = panes.filter(({ state }) => !hasEnded(state))
    const open = running.map(({ id, title }): Loss => ({ kind: 'pane', what: `${title} (${id})` }))
    let mayDiscard: string[] | undefined
    if (dryRun || agreed !== undefined || (!force && open.length > 0)) {
      const findings = await assess(context.records, origin, found)
      const [branch, losses] = [lastBranchOf(found), [...open, ...findings.losses]]
      const listing = listingOf(
        findings,
        running.map(({ id }) => id),
      )
      mayDiscard = discardedOf(findings)
      if (dryRun) return { branch, path: found.path, losses, discarded: mayDiscard, listing }
      if (agreed !== undefined && agreed !== listing) {
        const message = `What is in ${found.path} has changed since it was listed. Nothing was removed.`
        throw new CallsignError('WOULD_LOSE_WORK', message, { losses })
      }
      if (!force && open.length > 0) throw wouldLose(found, branch, losses)
    }
    // First, so that what their programs write as they end is saved too.
    const closedPaneIds = force && panes.length > 0 ? await closeAll(context, panes) : undefined
    const now = closedPaneIds ? await stillThere(context.records, origin, found) : found
    const remove = (): Promise<Removal> => retire(context.records, origin, now, { force, mayDiscard })
    const removal = await context.checkouts.counts.whileUnwatched(now.path, remove)
    return { ...removal, losses: [...open, ...removal.losses], closedPaneIds }
  })
}

function refuseOutright(
  { worktrees }: WorktreeRecords,
  { path, isMain, locked, presence }: Observed,
  observed: Observed[],
  panes: Pane[],
): void {
  const refuse = (message: string): never => {
    throw new CallsignError('CANNOT_REMOVE', message)
  }
  if (isMain) refuse(`${path} is the repository's main checkout, which Callsign never removes.`)
  const holder = lockHolder(locked)
  // The lock of an agent in one of its panes ends with that pane.
  if (holder !== undefined && !panes.some(({ pid }) => pid === holder))
    refuse(`${path} is locked by Claude Code, which still runs as process ${holder}. End that first.`)
  if (locked !== undefined && holder === undefined)
    refuse(`${path} is locked${locked && ` (${locked})`}. \`git worktree unlock\` unlocks it.`)
  if (presence === 'unknown')
    refuse(
      `${path} cannot be found, and its disk may not be mounted. If it is gone for good, run \`git worktree prune\`.`,
    )
  const inner = [...observed.filter((other) => other.presence !== 'gone'), ...worktrees.inside(path)].find(
    (other) => other.path !== path && isWithin(other.path, path),
  )
  if (inner)
    throw new CallsignError('WOULD_LOSE_WORK', `${path} holds another worktree, ${inner.path}. Remove that one first.`)
}

/** A shell that has only just gone there counts too. */
async function panesIn({ sessions, views }: Needs<'sessions' | 'views'>, path: string): Promise<Pane[]> {
  const isIn = async ({ id, cwd }: Pane): Promise<boolean> => {
    const now = await sessions.get(id).folder()
    return isWithin(now ?? '', path) || isWithin(await realPathOf(cwd).catch(() => cwd), path)
  }
  const { panes } = views.workspace()
  const answers = await Promise.all(panes.map(isIn))
  return panes.filter((_, index) => answers[index])
}

async function closeAll({ sessions }: Needs<'sessions'>, panes: Pane[]): Promise<string[]> {
  const idsIn = (tabId: string): string[] => panes.filter((pane) => pane.tabId === tabId).map(({ id }) => id)
  await Promise.all([...new Set(panes.map(({ tabId }) => tabId))].map((tabId) => sessions.close(idsIn(tabId))))
  return panes.map(({ id }) => id)
}

/** An agent may have committed while it was being ended. */
async function stillThere(records: WorktreeRecords, repository: Repository, before: Observed): Promise<Observed> {
  return (await reconcile(records, repository)).find(({ path }) => path === before.path) ?? before
}
