import type { Name } from '../../../../src-shared/names.ts'
import type { AgentReport } from '../../../agents/adapter.ts'
import type { FollowedRun } from '../../agent-runs.ts'
import type { AgentWatcher } from '../agent-watcher.ts'
import type { Identity } from '../../identity.ts'
import type { PaneScope } from '../scope.ts'
import type { RunNaming } from '../../run-naming.ts'

export type NameLag = Pick<Name, 'sync' | 'syncReason'>

/**
 * Write-back puts a name in its agent's store. A running agent goes on drawing the old one, and each offers one way to
 * change that. Its adapter says which.
 */
export interface TitleRoute extends Readonly<FollowedRun['titles']> {
  /** The title that a reporting hook should set. */
  answerHook?(report: AgentReport): Promise<string | undefined>
  /** What to add to a `synced` name that the agent has yet to draw. */
  lag?(): NameLag | undefined
  end?(): void
  /** For the next core, which gets it back in its scope. */
  readonly memory?: RouteMemory
}

export interface RouteMemory {
  /** The names, by handle and revision, that the agent has been given. */
  given?: string[]
  drawn?: string
  hasPlugin?: boolean
}

export interface RouteScope extends PaneScope {
  identity: Identity
  watcher: AgentWatcher
  run: RunNaming
  memory?: RouteMemory
}

/** `inherited` is a title that came from another conversation, if that is what the agent draws. */
export function lagUntil(until: string, inherited: string | undefined): NameLag {
  return inherited === undefined
    ? { sync: 'synced', syncReason: `Its own screen does not show it until ${until}.` }
    : { sync: 'pending', syncReason: `It shows "${inherited}", from another conversation, until ${until}.` }
}
