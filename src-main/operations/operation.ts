import type { ScreenThread } from '../../src-host/screens/screen-thread.ts'
import type { InputOf, OperationName, OutputOf } from '../../src-shared/contract/operations.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { isAgentKind } from '../../src-shared/kinds.ts'
import type { Placement } from '../../src-shared/layout.ts'
import type { Pane, Status } from '../../src-shared/model.ts'
import type { NameSource } from '../../src-shared/names.ts'
import type { Origin } from '../../src-shared/protocol.ts'
import type { Destination } from '../../src-shared/tabs.ts'
import type { History } from '../conversations/history/history.ts'
import type { Naming } from '../conversations/naming.ts'
import type { AgentPanes } from '../panes/agent-panes.ts'
import type { PaneRecord } from '../panes/pane-table.ts'
import type { Records } from '../panes/records.ts'
import type { Restore } from '../panes/restore.ts'
import { resolveOpen, type OpenTarget, type TargetScope } from '../panes/targets.ts'
import type { Views } from '../panes/views.ts'
import type { OpenWindows } from '../server/open-windows.ts'
import type { LivePane } from '../sessions/terminal/live-pane.ts'
import type { Supervisor } from '../sessions/terminal/supervisor.ts'
import type { Settings } from '../settings/settings.ts'
import { newId } from '../system/ids.ts'
import type { Checkouts } from '../worktrees/checkouts.ts'

export interface Services extends Records {
  home: string
  agentPanes: AgentPanes
  checkouts: Checkouts
  /** Settles once the login shell has given its variables, or with why it was given up on. */
  environmentKnown: Promise<string | undefined>
  history: History
  settings: Settings
  naming: Naming
  restore: Restore
  supervisor: Supervisor
  screens: ScreenThread
  views: Views
  windows: OpenWindows
  status(): Status
  requestStop(): void
}

export interface Context extends Services, Origin {
  /** Fires when the client has gone. */
  signal: AbortSignal
}

export type Operation<N extends OperationName> = (
  context: Context,
  input: InputOf<N>,
) => OutputOf<N> | Promise<OutputOf<N>>

export function scopeOf({ views, names, caller }: Context): TargetScope {
  return { workspace: views.workspace(), names, caller }
}

export function openTarget(context: Context, target: string): OpenTarget {
  return resolveOpen(scopeOf(context), target)
}

export function destinationOf(context: Context, { split, down }: { split?: string; down?: boolean }): Destination {
  if (split === undefined) {
    if (down) throw new CallsignError('INVALID_INPUT', '`down` needs `split`, the pane to go below.')
    return { newTabId: newId('t') }
  }
  const beside = openTarget(context, split).pane.id
  return { beside, direction: down ? 'down' : 'right', splitId: newId('s') } satisfies Placement
}

export function callerPane({ panes, caller }: Context): PaneRecord | undefined {
  return caller === undefined ? undefined : panes.find(caller)
}

export function isFromAgent(context: Context): boolean {
  return context.overMcp === true || isAgentKind(callerPane(context)?.kind ?? 'shell')
}

/** What an agent asks for is a suggestion, unless it says that the user asked. */
export function sourceOf(context: Context, intent: 'user' | 'suggest' | undefined): NameSource {
  return (intent ?? (isFromAgent(context) ? 'suggest' : 'user')) === 'user' ? 'user' : 'agent'
}

/** An agent is working for as long as its tool call lasts. */
export function refuseWaitOnSelf({ overMcp, caller }: Context, paneId: string): void {
  if (!overMcp || paneId !== caller) return
  throw new CallsignError('INVALID_INPUT', 'That is your own pane, and your turn cannot end while you wait for it.')
}

/** Runs `wait` with a signal that also fires after `seconds`, with TIMEOUT as its reason. */
export async function withTimeout<T>(
  { signal }: Context,
  seconds: number | undefined,
  explain: () => string,
  wait: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  if (seconds === undefined) return wait(signal)
  const timeout = new AbortController()
  const expire = (): void => timeout.abort(new CallsignError('TIMEOUT', `Gave up after ${seconds} s: ${explain()}`))
  const timer = setTimeout(expire, seconds * 1000)
  try {
    return await wait(AbortSignal.any([signal, timeout.signal]))
  } finally {
    clearTimeout(timer)
  }
}

/** The pane after a wait. A shell that has exited meanwhile has closed its pane, and is described as it ended. */
export function paneAfter({ views, panes }: Context, before: Pane, { id, exitCode }: LivePane): Pane {
  return panes.find(id) ? views.pane(id) : { ...before, state: 'exited', pid: undefined, exitCode }
}
