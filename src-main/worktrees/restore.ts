import { CallsignError } from '../../src-shared/errors.ts'
import { isFolder } from '../system/files.ts'
import { bringBack } from './bring-back.ts'
import { openWorktree } from './create.ts'
import type { Matcher } from './find.ts'
import { commitOf } from './git.ts'
import { isVacant } from './placement.ts'
import type { Observed } from './reconcile.ts'
import type { WorktreeRecord } from './record.ts'
import { retire } from './remove.ts'
import type { Origin } from './repository.ts'
import { savedIn, type Saved } from './saved.ts'
import { setupFor } from './setup.ts'
import type { WorktreeRecords } from './table.ts'

export interface Restored {
  path: string
  /** How it differs from what was removed. */
  notes: string[]
}

/** Git may still have staged files or commits of a folder that was deleted. They are saved, so that they come back with it. */
async function withoutStale(
  records: WorktreeRecords,
  origin: Origin,
  observed: Observed[],
  isMeant: Matcher,
): Promise<Observed[]> {
  const stale = observed.filter(
    (found) => found.presence === 'gone' && isMeant({ ...found, ...records.worktrees.at(found.path) }),
  )
  for (const found of stale) await retire(records, origin, found, { force: true })
  return observed.filter((found) => !stale.includes(found))
}

const noteOnFolder = (former: string, path: string): string[] =>
  path === former ? [] : [`${former} is in use or has moved, so it is in a new folder.`]

async function fromSaved(
  records: WorktreeRecords,
  origin: Origin,
  observed: Observed[],
  saved: Saved,
): Promise<Restored> {
  const { path, whyDetached } = await bringBack(records, origin, observed, saved)
  const notes = whyDetached ? [`It is on a detached HEAD, at the commit that it had, because ${whyDetached}.`] : []
  return { path, notes: [...notes, ...noteOnFolder(saved.path, path)] }
}

async function fromBranch(
  records: WorktreeRecords,
  origin: Origin,
  observed: Observed[],
  wanted: { branch: string; base?: string; formerPath?: string },
): Promise<Restored> {
  const { path, warning } = await openWorktree(records, origin, observed, wanted)
  const notes = [...noteOnFolder(wanted.formerPath ?? path, path), ...(warning ? [warning] : [])]
  return { path, notes }
}

/** Brings back what was saved last for this branch or path, or else makes its worktree again from the branch. */
export async function restoreWorktree(
  records: WorktreeRecords,
  origin: Origin,
  registered: Observed[],
  wanted: { isMeant: Matcher; name: string; base?: string; savedId?: string | null },
): Promise<Restored> {
  const { isMeant, name, base, savedId } = wanted
  const observed = await withoutStale(records, origin, registered, isMeant)
  const saved = (await savedIn(origin.gitDir)).findLast((other) =>
    savedId === undefined ? isMeant(other) : other.id === savedId,
  )
  if (saved) return fromSaved(records, origin, observed, saved)
  if (savedId) throw new CallsignError('NOT_FOUND', 'That saved work has been restored or deleted already.')

  const known = records.worktrees.of(origin.gitDir).filter(isMeant)
  const gone = known.findLast(({ state }) => state === 'gone')
  const branch = (gone ?? known[0])?.branch
  const open = observed.find(
    (found) => found.presence === 'present' && (isMeant(found) || (branch && found.branch === branch)),
  )
  if (open)
    throw new CallsignError(
      'ALREADY_OPEN',
      `"${open.branch ?? name}" is checked out in ${open.path}, and nothing of it is saved.`,
    )
  if (branch === undefined) {
    throw new CallsignError(
      'NOT_FOUND',
      `No worktree "${name}" with a branch has been removed. See \`callsign worktree list\`.`,
    )
  }
  const isDeleted = (await commitOf(origin.gitDir, `refs/heads/${branch}`)) === undefined
  const start = base ?? (isDeleted ? gone?.task?.landed?.base : undefined)
  if (start === undefined && isDeleted) {
    const message = `The branch "${branch}" has been deleted too. \`callsign worktree restore ${branch} --base HEAD\` starts it anew.`
    throw new CallsignError('INVALID_BRANCH', message)
  }
  return fromBranch(records, origin, observed, { branch, base: start, formerPath: gone?.path })
}

/** For a worktree that is back with no pane. A set-up runs only in a pane, where it can be seen. */
export async function withSetupNote(
  records: WorktreeRecords,
  { path, notes }: Restored,
): Promise<{ path: string; note?: string }> {
  const due = records.worktrees.at(path)?.awaitsSetup && (await setupFor(records, path).catch(() => undefined))
  const command = due?.setup?.command ?? due?.setupSkipped
  records.store.transact(() => records.worktrees.amend(path, { awaitsSetup: undefined }))
  const note = [...notes, ...(command ? [`Its set-up command was not run: ${command}`] : [])].join(' ')
  return { path, note: note || undefined }
}

/** Saved work is used only if the branch is still where it was then. Otherwise it would hide the later commits. */
type Recreation = { saved: Saved } | { branch: string; base?: string; passedOver?: Saved } | { obstacle: string }

/** How a worktree that has gone can be made again in its own folder, for the conversations that belong there. */
export async function planRecreation(
  { worktrees }: WorktreeRecords,
  { gitDir, project, path, branch, detached, task }: WorktreeRecord,
): Promise<Recreation> {
  if (!isFolder(gitDir)) return { obstacle: `Its repository is no longer in ${project}.` }
  if (!(await isVacant(path))) return { obstacle: 'Something else is in its folder.' }
  const saved = (await savedIn(gitDir)).findLast((other) => other.path === path)
  const tip = branch === undefined ? undefined : await commitOf(gitDir, `refs/heads/${branch}`)
  // If the worktree was last on its branch, a save on no branch is from an earlier removal.
  if (saved && ((saved.detached && detached) || tip === undefined || tip === saved.head)) return { saved }
  if (branch === undefined) return { obstacle: 'It was on no branch.' }
  if (tip === undefined) {
    // Its work is in the base, so a finished task goes on from there.
    const base = task?.landed?.base
    const canBeginAnew = base !== undefined && (await commitOf(gitDir, base)) !== undefined
    return canBeginAnew ? { branch, base } : { obstacle: `Its branch "${branch}" has been deleted.` }
  }
  const holder = worktrees
    .of(gitDir)
    .find((other) => other.state === 'present' && !other.detached && other.branch === branch)
  if (holder) return { obstacle: `Its branch "${branch}" is checked out in ${holder.path}.` }
  return { branch, passedOver: saved }
}

export async function recreateWorktree(
  records: WorktreeRecords,
  origin: Origin,
  registered: Observed[],
  gone: WorktreeRecord,
): Promise<Restored> {
  const observed = await withoutStale(records, origin, registered, ({ path }) => path === gone.path)
  const plan = await planRecreation(records, gone)
  if ('obstacle' in plan)
    throw new CallsignError('MISSING_FOLDER', `${gone.path} cannot be made again. ${plan.obstacle}`)
  if ('saved' in plan) return fromSaved(records, origin, observed, plan.saved)
  const made = await fromBranch(records, origin, observed, {
    branch: plan.branch,
    base: plan.base,
    formerPath: gone.path,
  })
  const note = `The work saved at its removal is older than the branch, and stays saved. \`callsign worktree restore ${plan.branch}\` brings it back in another folder.`
  return plan.passedOver ? { ...made, notes: [...made.notes, note] } : made
}
