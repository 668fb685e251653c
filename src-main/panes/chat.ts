import type { ChatEvent, ChatImage, ChatItem } from '../../src-shared/chat.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import type { ChatChoices } from '../agents/chat.ts'
import type { WholeItem } from '../conversations/chat/items.ts'

/** What a session can do when it is a chat. */
export interface Chat {
  /** Those in force, for its terminal to go on with. */
  readonly choices: ChatChoices
  /** Once its earlier turns have been read. */
  items(): Promise<readonly ChatItem[]>
  /** It may be `cut` even so, and then the agent's store has it. */
  item(id: string): WholeItem | undefined
  /** Returns what stops the events. */
  follow(send: (event: ChatEvent) => void): () => void

  /** A person's message, which the pane keeps until the agent has taken it. */
  post(text: string, images: ChatImage[]): void
  sendAgain(messageId: string): void
  discard(messageId: string): void
  setDraft(text: string): void
  choose(choices: ChatChoices): Promise<void>
}

export function requireChat({ paneId, chat }: { paneId: string; chat?: Chat }): Chat {
  if (chat) return chat
  throw new CallsignError('UNSUPPORTED', `The pane ${paneId} is not a chat.`, { paneId })
}
