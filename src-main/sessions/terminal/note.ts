import type { HeldTerminal } from '../../../src-host/host.ts'
import type { KeptStatus } from '../session-state.ts'
import type { DraftsMemory } from './drafts.ts'
import type { ProgramMemory } from './pane-program.ts'

/** Raised when a field of the note changes its meaning or goes. A core must go on reading each format before its own. */
export const NOTE_FORMAT = 1

/**
 * What the host keeps for a terminal, so that the next core can go on where this one was. It is all that is not in the
 * database. It holds the pane's variables, which may be secrets, and so is never written to disk.
 */
export interface TerminalNote {
  format: number
  /** Of the Callsign that wrote it. */
  version: string
  paneId: string
  /** The core had begun to end it. */
  isEnding: boolean
  status: KeptStatus
  drafts: DraftsMemory
  /** Until its exit has been dealt with. */
  program?: ProgramMemory
}

export interface NotedTerminal extends HeldTerminal {
  note: TerminalNote
}
