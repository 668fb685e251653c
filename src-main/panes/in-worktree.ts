import { countOf } from '../../src-shared/count-of.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { hasEnded, isInTurn, type Pane } from '../../src-shared/model.ts'
import type { Loss } from '../../src-shared/worktrees.ts'
import { isWithin, realPathOf } from '../system/paths.ts'
import type { PaneSessions } from './pane-sessions.ts'
import type { Views } from './views.ts'

export interface OpenPanes {
  sessions: PaneSessions
  views: Views
}

/** A shell that has only just gone there counts too. */
export async function panesIn({ sessions, views }: OpenPanes, path: string): Promise<Pane[]> {
  const isIn = async ({ id, cwd }: Pane): Promise<boolean> => {
    const now = await sessions.get(id).folder()
    return isWithin(now ?? '', path) || isWithin(await realPathOf(cwd).catch(() => cwd), path)
  }
  const { panes } = views.workspace()
  const answers = await Promise.all(panes.map(isIn))
  return panes.filter((_, index) => answers[index])
}

/** Whether to close it would end something, as it would a queue. */
export function hasProgram({ state, shows, queued }: Pane): boolean {
  return (!hasEnded(state) && shows === undefined) || queued !== undefined
}

export function asLoss({ id, title, queued }: Pane): Loss {
  const prompts = queued ? `, with ${countOf(queued.length, 'queued prompt')}` : ''
  return { kind: 'pane', what: `${title}${prompts} (${id})` }
}

/** Those in a turn in this very checkout, and not in a worktree that lies inside it. */
export async function workingIn(open: OpenPanes, checkout: string): Promise<Pane[]> {
  const isInner = ({ worktree }: Pane): boolean =>
    worktree !== undefined && worktree.path !== checkout && isWithin(worktree.path, checkout)
  return (await panesIn(open, checkout)).filter((pane) => isInTurn(pane.state) && !isInner(pane))
}

export async function refuseWhileWorking(open: OpenPanes, checkout: string, exceptPaneId?: string): Promise<void> {
  const working = (await workingIn(open, checkout)).filter(({ id }) => id !== exceptPaneId)
  const [first] = working
  if (!first) return
  const message = `"${first.title}" is in the middle of a turn in ${checkout}. Wait for it to end, or interrupt it.`
  throw new CallsignError('WOULD_LOSE_WORK', message, { losses: working.map(asLoss), paneId: first.id })
}

/** Undefined when there are none. */
export async function closeAll({ sessions }: OpenPanes, panes: Pane[]): Promise<string[] | undefined> {
  const idsIn = (tabId: string): string[] => panes.filter((pane) => pane.tabId === tabId).map(({ id }) => id)
  await Promise.all([...new Set(panes.map(({ tabId }) => tabId))].map((tabId) => sessions.close(idsIn(tabId))))
  return panes.length > 0 ? panes.map(({ id }) => id) : undefined
}
