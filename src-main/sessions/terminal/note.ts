import type { SessionNote } from '../session-note.ts'
import type { DraftsMemory } from './drafts.ts'
import type { ProgramMemory } from './pane-program.ts'

export interface TerminalNote extends SessionNote {
  drafts: DraftsMemory
  program?: ProgramMemory
}
