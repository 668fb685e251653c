import type { HeldTerminal } from '../../src-host/host.ts'
import type { PaneRecord } from '../panes/pane-table.ts'
import type { Environment } from '../system/environment.ts'
import type { AgentLaunch } from './launch/agent-plans.ts'
import type { KeptStatus } from './session-state.ts'

/** Raised when a field of a note changes its meaning or goes. A core must go on reading each format before its own. */
export const NOTE_FORMAT = 1

/**
 * What the host keeps for a session, so that the next core can go on where this one was. It is all that is not in the
 * database. It holds the pane's variables, which may be secrets, and so is never written to disk.
 */
export interface SessionNote {
  format: number
  /** Of the Callsign that wrote it. */
  version: string
  paneId: string
  isChat?: true
  /** The core had begun to end it, or no other could take it over. */
  isEnding: boolean
  status: KeptStatus
  /** Of an agent that has been put to sleep: the variables to wake it with. */
  sleepingEnv?: Environment
  /** Until its exit has been dealt with. `pane` is for a database that has lost it. */
  program?: { plan: { launch?: AgentLaunch; isShell?: boolean }; pane: Pick<PaneRecord, 'content' | 'cwd'> }
}

export interface Noted<Note extends SessionNote = SessionNote> extends HeldTerminal {
  note: Note
}

/** The exit of its process, if that came while no core listened. */
export function missedExit({ exit, missed }: HeldTerminal): HeldTerminal['exit'] {
  return exit ?? missed.flatMap(({ event }) => (event.type === 'exited' ? event.exit : [])).at(-1)
}
