import type { ReactElement } from 'react'
import { useStore } from 'zustand'
import type { OutboxMessage } from '../../src-shared/chat.ts'
import { countOf } from '../../src-shared/count-of.ts'
import { useCore } from '../core/handle.ts'
import { Prose } from '../ui/prose.tsx'
import { returnKeyboard } from '../window/focus.ts'
import { showError } from '../window/state.ts'
import type { Chat } from './chats.ts'

function Waiting({
  chat,
  message: { id, text, images, unsent },
}: {
  chat: Chat
  message: OutboxMessage
}): ReactElement {
  const core = useCore()
  const act = (action: 'send' | 'discard'): void => {
    returnKeyboard()
    core.call('chatUnsent', { target: chat.paneId, id, action }).catch(showError)
  }
  const edit = (): void => {
    chat.draft.putBack({ text, images: [] })
    act('discard')
  }
  return (
    <div className="chat-item outgoing" data-type="prompt" data-unsent={unsent !== undefined}>
      <div className="prompt" role="group" aria-label={unsent === undefined ? 'Waiting message' : 'Unsent message'}>
        {images ? <p className="chat-note">{countOf(images, 'image')}</p> : null}
        <p dir="auto">{text}</p>
      </div>
      {unsent === undefined ? (
        <p className="chat-note">Waiting for the agent to take it</p>
      ) : (
        <div className="outgoing-remedies">
          <p role="status">
            <b>Not sent.</b> <Prose text={unsent} />
          </p>
          <button type="button" className="button" onClick={() => act('send')}>
            Send again
          </button>
          {/* The window does not have its images, so they would be lost. */}
          {!images && (
            <button type="button" className="button" onClick={edit}>
              Edit
            </button>
          )}
          <button type="button" className="button" onClick={() => act('discard')}>
            Discard
          </button>
        </div>
      )}
    </div>
  )
}

/** The messages that the agent has yet to take. */
export function Outbox({ chat }: { chat: Chat }): ReactElement[] {
  const outbox = useStore(chat.store, (state) => state.outbox)
  return outbox.map((message) => <Waiting key={message.id} chat={chat} message={message} />)
}
