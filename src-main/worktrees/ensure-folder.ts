import { mkdir, realpath } from 'node:fs/promises'
import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import { KIND_LABELS, type AgentKind } from '../../src-shared/kinds.ts'
import { ADAPTERS } from '../agents/adapters.ts'
import { expandPath, isFolder, requireFolder } from '../system/files.ts'
import { isWithin } from '../system/paths.ts'
import { originOf, type GitScope } from './origin.ts'
import type { Prepared } from './prepare.ts'
import type { WorktreeRecord } from './record.ts'
import { planRecreation, recreateWorktree } from './restore.ts'
import { setupFor } from './setup.ts'

export interface Remedies {
  recreate?: boolean
  /** Where the folder is now. */
  cwd?: string
  env?: Record<string, string>
}

/** Only if git confirms that this is what has gone. */
async function goneWorktreeOf({ checkouts, records }: GitScope, folder: string): Promise<WorktreeRecord | undefined> {
  const found = await checkouts.ownership.find(folder)
  if (found) await checkouts.repositories.refresh(found).catch(() => undefined)
  const record = found && records.worktrees.at(found.path)
  return record?.state === 'gone' ? record : undefined
}

/** With the set-up of its worktree, if that has been made and no pane has had it yet. */
async function inPlace({ records }: GitScope, cwd: string): Promise<Prepared> {
  const { path = '', awaitsSetup } = records.worktrees.around(cwd) ?? {}
  return awaitsSetup ? { cwd, made: path, ...(await setupFor(records, path)) } : { cwd }
}

async function recreate(scope: GitScope, folder: string, gone: WorktreeRecord, { env }: Remedies): Promise<Prepared> {
  const origin = await originOf(scope, gone.project, env)
  const { path, notes } = await scope.checkouts.repositories.withLock(origin, async (observed) =>
    // Several of its panes may ask at once.
    scope.records.worktrees.at(gone.path)?.state === 'present'
      ? { path: gone.path, notes: [] }
      : recreateWorktree(scope.records, origin, observed, gone),
  )
  // Git does not bring back a subfolder that held nothing tracked.
  if (path === gone.path) await mkdir(folder, { recursive: true })
  return { ...(await inPlace(scope, folder)), warning: notes.join(' ') || undefined }
}

/**
 * The folder of a pane or a conversation that goes on. If that is not there, it applies the remedy that was asked for, or else throws with
 * those that can work. `agent` is the one whose conversation is resumed, if one is.
 */
export async function ensureFolder(
  scope: GitScope,
  folder: string,
  agent: AgentKind | undefined,
  asked: Remedies,
): Promise<Prepared> {
  // A worktree that is half made has a folder too.
  const change = scope.records.worktrees.pending().find(({ path }) => isWithin(folder, path))
  if (change) await scope.checkouts.repositories.refresh(change).catch(() => undefined)
  if (isFolder(folder)) return inPlace(scope, folder)

  const gone = await goneWorktreeOf(scope, folder)
  const plan =
    gone && (await planRecreation(scope.records, gone).catch((error: unknown) => ({ obstacle: messageOf(error) })))
  const obstacle = plan && 'obstacle' in plan ? plan.obstacle : undefined
  const canMove = agent === undefined || ADAPTERS[agent].identity?.resumeIn !== undefined
  if (gone && obstacle === undefined && asked.recreate) return recreate(scope, folder, gone, asked)
  if (canMove && asked.cwd !== undefined) {
    requireFolder(expandPath(asked.cwd), '')
    return { cwd: await realpath(expandPath(asked.cwd)) }
  }

  const movedFolder = canMove ? { path: folder, project: gone?.project } : undefined
  if (gone && obstacle === undefined) {
    const { branch = 'HEAD', path, project } = gone
    const message = `The worktree ${path} has gone. --recreate makes it again, and so does \`callsign worktree restore ${gone.branch ?? path}\`, run in ${project}.`
    throw new CallsignError('MISSING_FOLDER', message, { goneWorktree: { branch, path, project }, movedFolder })
  }
  const remedy =
    agent === undefined || canMove
      ? 'If it has moved, give its new place with --cwd. Otherwise put the folder back.'
      : `${KIND_LABELS[agent]} resumes a conversation only in the folder where it began, so put the folder back.`
  const cause = gone
    ? `The worktree ${gone.path} has gone, and cannot be made again. ${obstacle}`
    : `The folder ${folder} does not exist.`
  throw new CallsignError('MISSING_FOLDER', `${cause} ${remedy}`, { movedFolder })
}
