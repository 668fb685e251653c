import type { ChatItem, ChatState } from '../../src-shared/chat.ts'
import type { Sandbox } from './sandbox.ts'

/** Follows a chat as a window does, and holds what it would draw. */
export async function followChat(box: Sandbox, paneId: string) {
  const client = await box.connect()
  const shown = { items: [] as ChatItem[], state: undefined as ChatState | undefined, close: () => client.close() }
  client.on('message', (event) => {
    if (event.type === 'chat-state') shown.state = event.state
    if (event.type === 'chat-page') shown.items = [...Array<ChatItem>(event.page.from), ...event.page.items]
    for (const change of event.type === 'chat-items' ? event.changes : []) {
      const before = shown.items[change.place]!
      shown.items[change.place] = 'item' in change ? change.item : { ...before, text: before.text + change.added }
    }
  })
  client.sendText(JSON.stringify({ type: 'follow', stream: 1, paneId }))
  return shown
}

/** An item in a few words. */
export function gist({ type, text, tool, failure, unfinished }: ChatItem) {
  return [tool?.kind ?? type, failure, unfinished && 'unfinished', !tool && text].filter(Boolean).join(': ')
}
