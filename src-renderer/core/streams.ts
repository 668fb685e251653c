import type { ChatEvent } from '../../src-shared/chat.ts'

let lastStream = 0

/** Terminals and chats share a connection's numbers. */
export function newStream(): number {
  return ++lastStream
}

export function isChatEvent<Event extends { type: string }>(event: Event): event is Event & ChatEvent {
  return event.type.startsWith('chat-')
}
