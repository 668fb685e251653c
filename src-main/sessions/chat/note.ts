import type { ChatItem } from '../../../src-shared/chat.ts'
import type { SessionNote } from '../session-note.ts'
import type { ChatProgramMemory } from './chat-program.ts'
import type { OpenRequest } from '../requests.ts'

export interface ChatNote extends SessionNote {
  isChat: true
  /** Until its exit has been dealt with. */
  program?: ChatProgramMemory
  requests: OpenRequest[]
  latestItems: ChatItem[]
}
