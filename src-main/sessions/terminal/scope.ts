import type { LimitFunction } from 'p-limit'
import type { SessionScope } from '../session-scope.ts'
import type { Terminal } from './terminal.ts'

/** What the parts of one terminal session share. */
export interface PaneScope extends SessionScope {
  terminal: Terminal
  /** Runs one piece of Callsign's typing at a time, so that two are never interleaved. */
  withKeyboard: LimitFunction
}
