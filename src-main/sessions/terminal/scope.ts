import type { LimitFunction } from 'p-limit'
import type { History } from '../../conversations/history/history.ts'
import type { Naming } from '../../conversations/naming.ts'
import type { Neighbours } from '../../panes/pane-sessions.ts'
import type { Records } from '../../panes/records.ts'
import type { SessionState } from '../session-state.ts'
import type { Terminal } from './terminal.ts'

/** What the parts of one terminal session share. */
export interface PaneScope {
  paneId: string
  state: SessionState
  terminal: Terminal
  /** Runs one piece of Callsign's typing at a time, so that two are never interleaved. */
  withKeyboard: LimitFunction
  neighbours: Neighbours
  records: Records
  naming: Naming
  history: Pick<History, 'lookAgain'>
}
