import type { InputOf } from '../../src-shared/contract/operations.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import type { Pane } from '../../src-shared/model.ts'
import { isRunContent, type PaneContent } from '../panes/content.ts'
import { addNewPane } from '../panes/new-pane.ts'
import type { PaneRecord } from '../panes/pane-table.ts'
import type { Session } from '../panes/session.ts'
import type { WorktreeRecord } from '../worktrees/record.ts'
import { checkoutToRun, trustedRunArgv } from '../worktrees/run-command.ts'
import type { Needs, Operation } from './operation.ts'

type Member =
  'agentPanes' | 'caller' | 'checkouts' | 'environmentKnown' | 'naming' | 'records' | 'sessions' | 'targets' | 'views'

/** A checkout has one Run pane. One that is running is left alone, unless it is itself the target. */
export const run: Operation<'run', Member> = async (context, input) => {
  const { caller, records, sessions, targets, views } = context
  if (input.trust !== undefined && caller.starter !== undefined)
    throw new CallsignError('UNAUTHORIZED', "Only a person can agree to a repository's Run command. Ask the user to.")
  const target = input.target === undefined ? undefined : targets.pane(input.target)
  const checkout = await checkoutToRun(context, folderOf(input, target))
  const isLeftAlone = ({ id }: PaneRecord): boolean => sessions.get(id).isRunning && !input.restart && id !== target?.id
  const before = runPaneOf(context, checkout)
  if (before && isLeftAlone(before) && input.trust === undefined) return views.pane(before.id)

  const argv = await trustedRunArgv(records.store, checkout, input.trust)
  const content: PaneContent = { type: 'command', argv, role: 'run' }
  const start = async (session: Session): Promise<Pane> => {
    await session.start({ first: { args: [], callerEnv: input.env } })
    if (session.state === 'failed') throw session.endedError()
    return views.pane(session.paneId)
  }
  // Other requests have come meanwhile.
  const existing = runPaneOf(context, checkout)
  if (existing) return isLeftAlone(existing) ? views.pane(existing.id) : start(sessions.replace(existing.id, content))
  const open = (): Promise<Pane> => start(sessions.get(addRunPane(context, checkout, content, target)))
  return caller.starter === undefined ? open() : context.agentPanes.admit(open)
}

function folderOf({ cwd }: InputOf<'run'>, target: Pane | undefined): string {
  const folder = cwd ?? target?.cwd
  if (folder === undefined) throw new CallsignError('INVALID_INPUT', 'Give `target` or `cwd`.')
  return folder
}

/** There are two if one has been closed, replaced and then reopened. */
function runPaneOf(
  { records, sessions }: Needs<'records' | 'sessions'>,
  { path }: WorktreeRecord,
): PaneRecord | undefined {
  const panes = records.panes.all().filter(({ content, cwd }) => isRunContent(content) && cwd === path)
  return panes.find(({ id }) => sessions.get(id).isRunning) ?? panes[0]
}

/** Below the target, or else below whoever asked, if they are in that checkout. */
function addRunPane(context: Needs<Member>, checkout: WorktreeRecord, content: PaneContent, target?: Pane): string {
  const { caller, naming, records, targets, views } = context
  const own = caller.pane && views.pane(caller.pane.id)
  const above = target ?? (own?.worktree?.path === checkout.path ? own : undefined)
  const pane = { content, cwd: checkout.path, askedFolder: checkout.project, startedBy: caller.starter }
  const destination = targets.destination(above ? { split: above.id, down: true } : {})
  return addNewPane(records, naming, { ...pane, name: { text: 'Run', source: 'directory' } }, destination)
}
