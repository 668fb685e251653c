import type { SessionScope } from '../session-scope.ts'
import type { Terminal } from '../terminal/terminal.ts'
import type { Requests } from '../requests.ts'
import type { Transcript } from './transcript.ts'

/** What the parts of one chat session share. */
export interface ChatScope extends SessionScope {
  /** Its process's pipes. The screen has a set-up command, or the agent's stderr. */
  terminal: Terminal
  transcript: Transcript
  requests: Requests
}
