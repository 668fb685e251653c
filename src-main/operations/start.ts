import type { InputOf } from '../../src-shared/contract/operations.ts'
import { CallsignError, toFailure, type Failure } from '../../src-shared/errors.ts'
import { isAgentKind } from '../../src-shared/kinds.ts'
import { warningsOf } from '../../src-shared/worktrees.ts'
import { conversationOf } from '../panes/holding.ts'
import { folderToStartIn } from '../sessions/launch/relaunch.ts'
import { ensureFolder } from './ensure-folder.ts'
import { openTarget, type Context, type Operation } from './operation.ts'
import { claimSetup, type Prepared } from './spawn-worktree.ts'

/** Wakes a sleeping pane, or runs an ended one again. A running one is left alone. */
export const start: Operation<'start'> = async (context, input) => {
  const pane = context.supervisor.pane(openTarget(context, input.target).pane.id)
  const isRunning = pane.process !== undefined || pane.state === 'starting'
  const prepared: Partial<Prepared> & { failure?: Failure } = isRunning
    ? {}
    : await withFolder(context, pane.id, input).catch((error: unknown) => ({ failure: toFailure(error) }))
  const { failure } = prepared
  // Without its folder it fails, and keeps the cause for whoever looks at it.
  await context.supervisor.start(pane, claimSetup(context, prepared))
  if (pane.state !== 'failed') return { ...context.views.pane(pane.id), warning: warningsOf(prepared) }
  const isAboutFolder = context.views.pane(pane.id).worktree?.gone ?? (input.cwd ?? input.recreate) !== undefined
  const ended = { ...pane.endedError().failure, movedFolder: failure?.movedFolder }
  throw CallsignError.from(failure && isAboutFolder ? { ...failure, paneId: pane.id } : ended)
}

async function withFolder(context: Context, paneId: string, asked: InputOf<'start'>): Promise<Partial<Prepared>> {
  const record = context.panes.get(paneId)
  const { directory, sessionId } = conversationOf(context, record) ?? {}
  const folder = folderToStartIn(record, directory)
  const agent = sessionId !== undefined && isAgentKind(record.kind) ? record.kind : undefined
  const prepared = await ensureFolder(context, folder, agent, asked)
  if (prepared.cwd !== folder)
    context.store.transact(() => context.panes.setMoved(paneId, directory ?? folder, prepared.cwd))
  return prepared
}
